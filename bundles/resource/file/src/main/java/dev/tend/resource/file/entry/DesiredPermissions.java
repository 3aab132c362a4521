package dev.tend.resource.file.entry;

import dev.tend.api.Failure;
import dev.tend.api.kind.Context;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Machine;
import dev.tend.api.machine.Status;
import dev.tend.kit.disk.FileOwnership;
import dev.tend.resource.file.spec.FileMode;
import dev.tend.resource.file.spec.FileSpec;
import java.io.IOException;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * The declared mode, owner and group.
 *
 * @param owners the ids of the owner and the group, with no mode
 * @param declaresUmask whether Tend must apply the umask, because it is not the one that the kernel
 *     applies
 * @param copiesModes whether copies take their modes from the source
 */
public record DesiredPermissions(
    @Nullable FileMode mode, Access owners, int umask, boolean declaresUmask, boolean copiesModes) {
  public static final DesiredPermissions NONE = of(Access.KEEP);

  public static DesiredPermissions of(Access access) {
    FileMode mode = access.mode().isPresent() ? FileMode.of(access.mode().getAsInt()) : null;
    Access owners = new Access(OptionalInt.empty(), access.owner(), access.group());
    return new DesiredPermissions(mode, owners, 0, false, true);
  }

  public static DesiredPermissions resolve(FileSpec want, Context context) throws IOException {
    Access owners = resolveOwners(want.ownership(), context.machine());
    FileMode mode = want.mode().orElse(null);
    if (want.umask().isPresent()) {
      int umask = want.umask().get().applyTo(0, false, 0) & 0777;
      return new DesiredPermissions(mode, owners, umask, true, want.mirror());
    }
    if ((mode == null || mode.isSymbolic()) && SecretContentGuard.writesSecret(want, context)) {
      return new DesiredPermissions(mode, owners, 077, true, want.mirror());
    }
    boolean needsUmask = want.source().isPresent() || (mode != null && mode.isSymbolic());
    int umask = needsUmask ? context.machine().disk().umask() : 0;
    return new DesiredPermissions(mode, owners, umask, false, want.mirror());
  }

  private static Access resolveOwners(FileOwnership names, Machine machine) throws IOException {
    if (names.owner().isEmpty() && names.group().isEmpty()) {
      return Access.KEEP; // This spares starting the name service.
    }
    try {
      return names.resolve(machine.accounts());
    } catch (Failure failure) {
      boolean missing = names.missingAccount(machine.accounts()).isPresent();
      throw missing ? new PreconditionException(failure.message()) : failure;
    }
  }

  public DesiredPermissions withMode(@Nullable FileMode other) {
    return new DesiredPermissions(other, owners, umask, declaresUmask, copiesModes);
  }

  /** These permissions for an entry of a tree: whoever may list a folder may also enter it. */
  public DesiredPermissions forType(Status.Type type) {
    return mode != null && type == Status.Type.FOLDER ? withMode(mode.searchable()) : this;
  }

  /** The access for a new entry, or for one that replaces an entry of another type. */
  Access forNew(Status.Type type, int usualMode) {
    if (mode == null && declaresUmask && type == Status.Type.FILE) {
      return owners.withMode(usualMode & ~umask);
    }
    return mode == null || type == Status.Type.LINK
        ? owners
        : owners.withMode(mode.applyTo(usualMode & ~umask, type == Status.Type.FOLDER, umask));
  }

  /** The access for an entry that replaces this one, which has the same type. */
  Access forReplacementOf(Entry old) throws Failure {
    Status status = old.status();
    if (mode == null || status.type() == Status.Type.LINK) {
      return owners;
    }
    boolean folder = status.type() == Status.Type.FOLDER;
    int base = status.mode();
    // A symbolic mode builds on what is there, which must not hand set-id bits to someone new.
    if (!folder && (base & FileMode.SET_ID) != 0 && mode.isSymbolic()) {
      base &= changesOwnership(status) || old.mayBePlanted() ? ~FileMode.SET_ID : ~0;
    }
    return owners.withMode(mode.applyTo(base, folder, umask));
  }

  /** The access that must be set for the entry to be in order. It is empty if the entry is. */
  public Access missingFrom(Entry found) throws Failure {
    Access all = forReplacementOf(found);
    if (changesOwnership(found.status())) {
      // The mode is set again too, since a change of owner clears the set-id bits.
      return all;
    }
    int bits = all.mode().orElse(found.status().mode());
    return bits == found.status().mode() ? Access.KEEP : Access.KEEP.withMode(bits);
  }

  public boolean changesOwnership(Status status) {
    return owners.owner().orElse(status.owner()) != status.owner()
        || owners.group().orElse(status.group()) != status.group();
  }
}
