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

/** Checks and undoes what is mounted in the kernel. {@link FstabEdit} does the same for fstab. */
record KernelMountCheck(FstabEntry entry, MountPoint point, Machine machine) {
  /** The key of the prior state. Its value is one of the three below, or the earlier options. */
  private static final String PRIOR = "mount";

  private static final String NO_FOLDER = "(no folder)";
  private static final String UNMOUNTED = "(unmounted)";
  private static final String MOUNTED = "(mounted)";

  KernelMountCheck(MountSpec want, Machine machine) throws IOException {
    this(want.entry(), MountPoint.of(want.point(), machine), machine);
  }

  /** Options that the kernel does not show are applied when they differ from those in fstab. */
  Finding checkPresent(Optional<FstabEntry> listed) throws IOException, InterruptedException {
    MountInfoEntry found = point.mounted().orElse(null);
    if (found == null) {
      return mount(entry);
    }
    if (!MountDevices.matches(found, entry, machine)) {
      return Finding.unknown(
          "%s is mounted at %s, and is not unmounted unasked; unmount it, or declare that device"
              .formatted(found.description(), entry.point()));
    }
    if (found.type().equals("autofs")) {
      return Finding.inOrder();
    }
    MountOptions wanted = entry.options();
    Optional<MountOptions> former = listed.map(FstabEntry::options);
    boolean rewritten = !former.orElse(wanted).forKernel().isEquivalentTo(wanted.forKernel());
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
          point.requireOptions(wanted, former);
        };
    String shown = optionsOf(found).text();
    Change change = Finding.change(Diff.of("options", shown, wanted.text()), remount);
    return CompositeChanges.inSequence(withPrior(change, shown), root);
  }

  Finding checkAbsent() throws IOException, InterruptedException {
    MountInfoEntry found = point.mounted().orElse(null);
    if (found == null || !isDeclaredDevice(found)) {
      return Finding.inOrder();
    }
    Action unmountAll =
        () -> {
          for (MountInfoEntry top = found;
              top != null && isDeclaredDevice(top);
              top = point.mounted().orElse(null)) {
            point.unmount(top);
          }
        };
    return withPrior(unmount(found, unmountAll), MOUNTED);
  }

  private boolean isDeclaredDevice(MountInfoEntry found) throws IOException, InterruptedException {
    return entry.device().isEmpty() || MountDevices.matches(found, entry, machine);
  }

  /** The earlier entry of fstab says how to mount again what the resource has unmounted. */
  Finding undo(Past past, Optional<FstabEntry> earlier, Context context)
      throws IOException, InterruptedException {
    String prior = past.prior().get(PRIOR).map(Value::toString).orElse(null);
    MountInfoEntry found = point.mounted().orElse(null);
    if (prior == null || (found == null) != prior.equals(MOUNTED)) {
      return Finding.inOrder();
    }
    if (found == null) {
      return earlier.isPresent()
          ? mount(earlier.get())
          : Finding.spared("fstab had no entry that says how it was mounted");
    }
    if (!isDeclaredDevice(found)) {
      return Finding.spared(found.description() + " has been mounted there since");
    }
    if (!prior.equals(UNMOUNTED) && !prior.equals(NO_FOLDER)) {
      return restore(found, MountOptions.parse(prior));
    }
    Uid folder = Uid.path(Path.of(entry.point()));
    // In a plan, the undo of the graph's own files in it has not happened.
    if (Set.of("tmpfs", "ramfs").contains(found.type())
        && !entry.options().binds()
        && point.holdsAnything()
        && context.planning().filter(it -> it.changes(folder)).isEmpty()) {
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

  private Finding restore(MountInfoEntry found, MountOptions former) {
    if (former.isEquivalentTo(optionsOf(found))) {
      return Finding.inOrder();
    }
    return entry.options().unmetBy(found).isEmpty()
        ? Finding.change(
            Diff.of("options", optionsOf(found).text(), former.text()),
            () -> point.remount(found, former, entry.options().binds()))
        : Finding.spared("it has been remounted with other options since");
  }

  private MountOptions optionsOf(MountInfoEntry found) {
    return entry.options().binds() ? found.flags() : found.options();
  }

  private Finding mount(FstabEntry what) throws IOException, InterruptedException {
    String device = MountDevices.locate(what, machine).orElse(null);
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

  private static Change unmount(MountInfoEntry found, Action action) {
    Diff diff = Diff.of("mounted", found.description(), Optional.empty());
    return Finding.change(Change.Verb.REMOVE, List.of(diff), action);
  }

  private static Change withPrior(Change change, String prior) {
    return change
        .withFingerprint(change.diffs().getFirst().found().orElse(""))
        .withPrior(Value.Mapping.of(Map.of(PRIOR, prior)));
  }
}
