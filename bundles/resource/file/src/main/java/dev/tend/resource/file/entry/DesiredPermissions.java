package dev.tend.resource.file.entry;

import dev.tend.api.Failure;
import dev.tend.api.kind.Context;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Machine;
import dev.tend.api.machine.Status;
import dev.tend.resource.file.spec.FileMode;
import dev.tend.resource.file.spec.FileSpec;
import java.io.IOException;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The declared mode, owner and group, with the names resolved to ids.
 *
 * @param declaresUmask whether Tend must apply the umask, because it is not the one that the kernel
 *     applies
 * @param copiesModes whether copies take their modes from the source
 */
public record DesiredPermissions(
    @Nullable FileMode mode,
    OptionalLong owner,
    OptionalLong group,
    int umask,
    boolean declaresUmask,
    boolean copiesModes) {
  public static final DesiredPermissions NONE = of(Access.KEEP);

  public static DesiredPermissions of(Access access) {
    FileMode mode = access.mode().isPresent() ? FileMode.of(access.mode().getAsInt()) : null;
    return new DesiredPermissions(mode, access.owner(), access.group(), 0, false, true);
  }

  public static DesiredPermissions resolve(FileSpec want, Context context) throws IOException {
    Machine machine = context.machine();
    OptionalLong owner = OptionalLong.empty();
    if (want.owner().isPresent()) {
      owner = known(machine.accounts().uid(want.owner().get()), "user", want.owner().get());
    }
    OptionalLong group = OptionalLong.empty();
    if (want.group().isPresent()) {
      group = known(machine.accounts().gid(want.group().get()), "group", want.group().get());
    }
    FileMode mode = want.mode().orElse(null);
    if (want.umask().isPresent()) {
      int umask = want.umask().get().applyTo(0, false, 0) & 0777;
      return new DesiredPermissions(mode, owner, group, umask, true, want.mirror());
    }
    if ((mode == null || mode.isSymbolic()) && SecretContentGuard.writesSecret(want, context)) {
      return new DesiredPermissions(mode, owner, group, 077, true, want.mirror());
    }
    boolean needsUmask = want.source().isPresent() || (mode != null && mode.isSymbolic());
    int umask = needsUmask ? machine.disk().umask() : 0;
    return new DesiredPermissions(mode, owner, group, umask, false, want.mirror());
  }

  private static OptionalLong known(Optional<Long> id, String sort, String name)
      throws PreconditionException {
    if (id.isEmpty()) {
      throw new PreconditionException(
          "there is no " + sort + " \"" + name + "\"; create it first, or give a number");
    }
    return OptionalLong.of(id.get());
  }

  public DesiredPermissions withMode(@Nullable FileMode other) {
    return new DesiredPermissions(other, owner, group, umask, declaresUmask, copiesModes);
  }

  /** These permissions for a folder of a tree: whoever may list it may also enter it. */
  public DesiredPermissions searchable() {
    return mode == null ? this : withMode(mode.searchable());
  }

  /** These permissions for an entry whose type is not the declared one. */
  public DesiredPermissions forType(Status.Type type) {
    return type == Status.Type.FOLDER ? searchable() : this;
  }

  /** The access for a new entry, or for one that replaces an entry of another type. */
  Access forNew(Status.Type type, int usualMode) {
    if (mode == null && declaresUmask && type == Status.Type.FILE) {
      return new Access(OptionalInt.of(usualMode & ~umask), owner, group);
    }
    if (mode == null || type == Status.Type.LINK) {
      return new Access(OptionalInt.empty(), owner, group);
    }
    int bits = mode.applyTo(usualMode & ~umask, type == Status.Type.FOLDER, umask);
    return new Access(OptionalInt.of(bits), owner, group);
  }

  /** The access for an entry that replaces this one, which has the same type. */
  Access forReplacementOf(Entry old) throws Failure {
    Status status = old.status();
    if (mode == null || status.type() == Status.Type.LINK) {
      return new Access(OptionalInt.empty(), owner, group);
    }
    boolean folder = status.type() == Status.Type.FOLDER;
    int base = status.mode();
    // A symbolic mode builds on what is there, which must not hand set-id bits to someone new.
    if (!folder && (base & FileMode.SET_ID) != 0 && mode.isSymbolic()) {
      base &= changesOwnership(status) || old.mayBePlanted() ? ~FileMode.SET_ID : ~0;
    }
    return new Access(OptionalInt.of(mode.applyTo(base, folder, umask)), owner, group);
  }

  /**
   * The access that must be set for the entry to be in order. It is empty if the entry already is.
   */
  public Access missingFrom(Entry found) throws Failure {
    Status status = found.status();
    OptionalInt bits = forReplacementOf(found).mode();
    if (changesOwnership(status)) {
      // The mode is set again too, since a change of owner clears the set-id bits.
      return new Access(bits, owner, group);
    }
    return bits.orElse(status.mode()) == status.mode()
        ? Access.KEEP
        : Access.KEEP.withMode(bits.getAsInt());
  }

  public boolean changesOwnership(Status status) {
    return owner.orElse(status.owner()) != status.owner()
        || group.orElse(status.group()) != status.group();
  }
}
