package dev.tend.resource.augeas;

import static java.util.stream.Collectors.joining;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Footprint;
import dev.tend.api.kind.Kind;
import dev.tend.api.kind.Objections;
import dev.tend.api.kind.Past;
import dev.tend.api.kind.Recheck;
import dev.tend.api.kind.Resource;
import dev.tend.api.kind.Surveyor;
import dev.tend.api.kind.Uid;
import dev.tend.api.kind.Uids;
import dev.tend.api.kind.Watches;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Machine;
import dev.tend.kit.NativeLibrary;
import dev.tend.kit.Presence;
import dev.tend.kit.edit.TextFile;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;

/** Settings in a configuration file, which a lens of Augeas reads and writes. */
@Component
@Kind("augeas")
public final class AugeasKind implements Resource<AugeasSpec>, Surveyor<AugeasSpec> {
  private static final List<String> PACKAGES =
      List.of("libaugeas0", "augeas-lenses", "augeas-libs");
  private static final Finding NO_LIBRARY =
      Finding.unknown("libaugeas is not installed; " + AugeasSession.CURE);

  @Override
  public void validate(AugeasSpec want, Objections objections) {
    if (!want.lens().matches("\\w+\\.lns")) {
      objections.reject("lens", "the lens is not the name of one; write it like Sshd.lns");
    }
    for (AugeasSpec.Setting setting : want.sets()) {
      if (setting.path().replace("/", "").isBlank()) {
        objections.reject("sets", "a path is empty; name a node, such as PermitRootLogin");
      } else if ((setting.path() + setting.value().orElse("")).indexOf(0) >= 0) {
        objections.reject("sets", "a path or value holds a NUL character; take it out");
      } else if (setting.value().isPresent() == (setting.state() == Presence.ABSENT)) {
        objections.reject(
            "sets", setting.path() + " needs a value or state: absent; give one of them");
      }
    }
  }

  @Override
  public Finding check(AugeasSpec want, Context context) throws IOException, InterruptedException {
    NativeLibrary library = AugeasSession.loadLibrary().orElse(null);
    if (library == null) {
      return NO_LIBRARY;
    }
    AugeasEdit edit = new AugeasEdit(library, want);
    Optional<String> overriding = overridingInSshd(edit, want, context);
    if (overriding.isPresent()) {
      return Finding.unknown(overriding.get());
    }
    String values = want.sets().stream().flatMap(it -> it.value().stream()).collect(joining("\n"));
    return TextFile.forAdding(values, want.file(), context).checkOnceItExists(edit, Access.KEEP);
  }

  private static Optional<String> overridingInSshd(
      AugeasEdit edit, AugeasSpec want, Context context) throws IOException, InterruptedException {
    Bytes edited;
    try {
      // Loading a lens is slow, so the edit is tried only if another file has a keyword.
      if (!SshdIncludes.appliesTo(want) || SshdIncludes.earlierFilesWithKeywords(want).isEmpty()) {
        return Optional.empty();
      }
      edited = edit.apply(new TextFile(want.file(), context).text()).text();
    } catch (Failure _) {
      // The edit's own check reports this, or waits if the file is only half written.
      return Optional.empty();
    }
    return SshdIncludes.overriding(want, edited);
  }

  @Override
  public Finding undo(AugeasSpec want, Past past, Context context)
      throws IOException, InterruptedException {
    NativeLibrary library = AugeasSession.loadLibrary().orElse(null);
    return library == null
        ? NO_LIBRARY
        : TextFile.undoEverywhere(_ -> List.of(new AugeasEdit(library, want)), past, context);
  }

  /** An undo needs a secret only to compare it, and the engine finds it in the file. */
  @Override
  public Optional<String> standInForUndo(AugeasSpec want, String field) {
    return field.equals("sets") ? Optional.of("(secret)") : Optional.empty();
  }

  @Override
  public void watch(AugeasSpec want, Watches watches) throws IOException {
    TextFile.watch(want.file(), watches);
    if (SshdIncludes.appliesTo(want)) {
      SshdIncludes.watch(want.file(), watches);
    }
  }

  /**
   * A setting of sshd comes after the resources that may change or remove a line that overrides it.
   */
  @Override
  public Map<AugeasSpec, Footprint> survey(List<AugeasSpec> wants, Machine machine)
      throws IOException {
    Map<AugeasSpec, Footprint> footprints = new HashMap<>();
    for (AugeasSpec want : wants) {
      if (SshdIncludes.appliesTo(want)) {
        List<Uid> rivals =
            SshdIncludes.earlierFilesWithKeywords(want).stream().map(Uid::path).toList();
        footprints.put(want, new Footprint(List.of(), rivals));
      }
    }
    return footprints;
  }

  @Override
  public Uids uids(AugeasSpec want) {
    Uids uids = Uids.NONE.rechecked(Recheck.AFTER_ANY_CHANGE).edits(Uid.path(want.file()));
    for (String name : PACKAGES) {
      uids = uids.needs(Uid.pkg(name));
    }
    return uids;
  }
}
