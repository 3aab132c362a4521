package dev.tend.resource.mount;

import dev.tend.api.graph.Value;
import dev.tend.api.kind.Action;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Past;
import dev.tend.api.kind.Uid;
import dev.tend.api.machine.Machine;
import dev.tend.kit.CompositeChanges;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The half of a mount resource that lives in the kernel. */
final class Mounting {
  /** The key of the prior state. Its value is one of the three below, or the earlier options. */
  private static final String PRIOR = "mount";

  private static final String NO_FOLDER = "(no folder)";
  private static final String UNMOUNTED = "(unmounted)";
  private static final String MOUNTED = "(mounted)";

  private final FstabLine entry;
  private final Machine machine;
  private final MountPoint point;

  Mounting(Spec want, Machine machine) throws IOException {
    this.entry = want.entry();
    this.machine = machine;
    this.point = MountPoint.of(want.point(), machine);
  }

  /** Options that the kernel does not show are applied when they differ from those in fstab. */
  Finding checkPresent(Optional<FstabLine> listed) throws IOException, InterruptedException {
    Mounted found = point.mounted().orElse(null);
    if (found == null) {
      return mount(entry);
    }
    if (!Devices.isOf(found, entry, machine)) {
      return Finding.unknown(
          "%s is mounted at %s, and is not unmounted unasked; unmount it, or declare that device"
              .formatted(found.description(), entry.point()));
    }
    Options wanted = entry.options();
    boolean rewritten =
        listed
            .filter(it -> !it.options().forKernel().saysTheSameAs(wanted.forKernel()))
            .isPresent();
    if (found.type().equals("autofs")) {
      return Finding.inOrder();
    }
    Finding root =
        found.type().equals("tmpfs") && !wanted.binds()
            ? point.checkTmpfsRoot(wanted)
            : Finding.inOrder();
    if (!rewritten && wanted.unmetBy(found).isEmpty()) {
      return root;
    }
    Action remount =
        () -> {
          point.remount(found, wanted, wanted.binds());
          point.requireOptions(wanted, listed.map(FstabLine::options));
        };
    return CompositeChanges.inSequence(
        withPrior(
            Finding.change(Diff.of("options", shown(found).text(), wanted.text()), remount),
            shown(found).text()),
        root);
  }

  Finding checkAbsent() throws IOException, InterruptedException {
    Mounted found = point.mounted().orElse(null);
    if (found == null || !isMeant(found)) {
      return Finding.inOrder();
    }
    Action unmountAll =
        () -> {
          for (Mounted top = found;
              top != null && isMeant(top);
              top = point.mounted().orElse(null)) {
            point.unmount(top);
          }
        };
    return withPrior(unmount(found, unmountAll), MOUNTED);
  }

  private boolean isMeant(Mounted found) throws IOException, InterruptedException {
    return entry.device().isEmpty() || Devices.isOf(found, entry, machine);
  }

  /** Takes the entry that fstab had before, which says how to mount again. */
  Finding undo(Past past, Optional<FstabLine> earlier, Context context)
      throws IOException, InterruptedException {
    String prior = past.prior().get(PRIOR).map(Value::toString).orElse(null);
    Mounted found = point.mounted().orElse(null);
    if (prior == null || (found == null) != prior.equals(MOUNTED)) {
      return Finding.inOrder();
    }
    if (found == null) {
      return earlier.isPresent()
          ? mount(earlier.get())
          : Finding.spared("fstab had no entry that says how it was mounted");
    }
    if (!isMeant(found)) {
      return Finding.spared(found.description() + " has been mounted there since");
    }
    if (!prior.equals(UNMOUNTED) && !prior.equals(NO_FOLDER)) {
      return restore(found, Options.parse(prior));
    }
    // In a plan, the undo of the graph's own files in it has not happened.
    if (Set.of("tmpfs", "ramfs").contains(found.type())
        && !entry.options().binds()
        && point.holdsAnything()
        && context
            .planning()
            .filter(it -> it.changes(Uid.path(Path.of(entry.point()))))
            .isEmpty()) {
      return Finding.spared("it holds files, which would be lost with it");
    }
    return unmount(
        found,
        () -> {
          point.unmount(found);
          if (prior.equals(NO_FOLDER)) {
            point.removeIfEmpty();
          }
        });
  }

  private Finding restore(Mounted found, Options former) {
    if (former.saysTheSameAs(shown(found))) {
      return Finding.inOrder();
    }
    return entry.options().unmetBy(found).isEmpty()
        ? Finding.change(
            Diff.of("options", shown(found).text(), former.text()),
            () -> point.remount(found, former, entry.options().binds()))
        : Finding.spared("it has been remounted with other options since");
  }

  private Options shown(Mounted found) {
    return entry.options().binds() ? found.flags() : found.options();
  }

  private Finding mount(FstabLine what) throws IOException, InterruptedException {
    String device = Devices.locate(what, machine).orElse(null);
    if (device == null) {
      return Finding.unknown(
          "there is no " + what.device() + "; attach or make it, or mend device");
    }
    if (!point.exists() && !point.hasParent()) {
      return Finding.unknown(
          "the folder above " + what.point() + " does not exist; declare it with a file resource");
    }
    if (!point.exists() && what.options().binds() && !Files.isDirectory(Path.of(device))) {
      return Finding.unknown(
          "a file is bound onto a file; declare " + what.point() + " with a file resource");
    }
    Diff diff = Diff.of("mounted", Optional.empty(), what.device() + " (" + what.type() + ")");
    return withPrior(
        Finding.change(Change.Verb.CREATE, List.of(diff), () -> point.mount(what)),
        point.exists() ? UNMOUNTED : NO_FOLDER);
  }

  private static Change unmount(Mounted found, Action action) {
    Diff diff = Diff.of("mounted", found.description(), Optional.empty());
    return Finding.change(Change.Verb.REMOVE, List.of(diff), action);
  }

  private static Change withPrior(Change change, String prior) {
    return change
        .withFingerprint(change.diffs().getFirst().found().orElse(""))
        .withPrior(Value.Mapping.of(Map.of(PRIOR, prior)));
  }
}
