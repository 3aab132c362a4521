package dev.tend.resource.sysctl;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Action;
import dev.tend.api.kind.Backup;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Past;
import dev.tend.api.kind.Planning;
import dev.tend.kit.PropertyHistory;
import dev.tend.kit.disk.Checksum;
import dev.tend.kit.disk.StateFile;
import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A parameter of the running kernel. */
record RuntimeParameter(SysctlKey key, String value, Context context) {

  private static final String PRIOR = "runtime";
  private static final int LONGEST = 1 << 16;

  /**
   * The value as it was written, and as the kernel then showed it: perhaps in decimal, rounded, or
   * with more fields. Without it, each write would wake the watch and lead to another.
   */
  private StateFile rewording() {
    return new StateFile(context, "reworded");
  }

  Finding check() throws IOException {
    String found = read(key).orElse(null);
    if (found == null) {
      return Finding.unknown(
          "the kernel has no " + key.inProc() + "; check the name, or load its module first");
    }
    return isWanted(found) ? Finding.inOrder() : change(found, value, this::set);
  }

  Finding undo(Past past) throws IOException {
    String former = new PropertyHistory(past).backup(PRIOR).map(Bytes::lossyText).orElse(null);
    String found = former == null ? null : read(key).orElse(null);
    if (former == null || found == null || SysctlValues.areEqual(found, former)) {
      return Finding.inOrder();
    }
    return isWanted(found)
        ? change(found, former, () -> write(former))
        : Finding.spared("the kernel's value is not as Tend left it");
  }

  private boolean isWanted(String found) throws IOException {
    return SysctlValues.areEqual(found, value)
        || rewording().read().equals(Optional.of(reworded(found)));
  }

  private Bytes reworded(String found) {
    Bytes note = Bytes.utf8(SysctlValues.normalize(value) + "\n" + SysctlValues.normalize(found));
    return context.holdsSecret(value) ? Bytes.utf8(Checksum.sha256(note).toString()) : note;
  }

  /**
   * The value goes into a backup and not the prior state, as some are keys that only root may see.
   */
  private Change change(String found, String wanted, Action action) throws IOException {
    boolean shown =
        Files.getPosixFilePermissions(key.inProc()).contains(PosixFilePermission.OTHERS_READ)
            || context.planning().filter(Planning::showsPrivateContent).isPresent();
    Diff diff =
        shown
            ? Diff.of("value", SysctlValues.normalize(found), SysctlValues.normalize(wanted))
            : Diff.of("value", "(private)", "(private)");
    Bytes backup = Bytes.utf8(found);
    return Finding.change(diff, action)
        .withFingerprint(diff.found().orElse(""))
        .withPrior(Value.Mapping.of(Map.of(PRIOR, "set")))
        .withBackups(List.of(new Backup(PRIOR, backup.size(), backup::stream)));
  }

  private void set() throws IOException, InterruptedException {
    write(value);
    String shown = read(key).orElse("");
    if (!SysctlValues.areEqual(shown, value)) {
      String words =
          context.holdsSecret(value) ? "otherwise" : "as " + SysctlValues.normalize(shown);
      context.log().warn("the kernel took the value, and shows it " + words);
      rewording().write(reworded(shown));
    }
  }

  static Optional<String> read(SysctlKey key) throws Failure {
    if (!Files.exists(key.inProc())) {
      return Optional.empty();
    }
    // The kernel returns a list of numbers only in the first read, so that must have room for all.
    try (InputStream in =
        new BufferedInputStream(new FileInputStream(key.inProc().toFile()), LONGEST)) {
      return Optional.of(new String(in.readNBytes(LONGEST), UTF_8));
    } catch (IOException e) {
      throw new Failure(
          "cannot read %s; name one parameter that holds a value, and run as root"
              .formatted(key.inProc()));
    }
  }

  private void write(String text) throws Failure {
    if (!Files.isWritable(key.inProc())) {
      throw new Failure(
              "%s is read-only here; run as root and outside a container, or set runtime: false"
                  .formatted(key.inProc()))
          .untouched();
    }
    try {
      Files.writeString(key.inProc(), text.strip() + "\n", StandardOpenOption.WRITE);
    } catch (IOException e) {
      throw new Failure(
          "the kernel refused the value for %s (%s); see its documentation for what it takes"
              .formatted(key.dotted(), e.getMessage()));
    }
  }
}
