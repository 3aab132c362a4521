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
import dev.tend.api.machine.Access;
import dev.tend.kit.disk.Checksum;
import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A parameter of the running kernel. */
final class RuntimeParameter {
  /**
   * The kernel may show a value in other words than it was given: in decimal, rounded, or with more
   * fields. Without this file of both, each write would wake the watch and lead to another.
   */
  private static final String REWORDED = "reworded";

  private static final String PRIOR = "runtime";
  private static final int LONGEST = 1 << 16;

  private final SysctlKey key;
  private final String value;
  private final Context context;

  RuntimeParameter(SysctlKey key, String value, Context context) {
    this.key = key;
    this.value = value;
    this.context = context;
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
    try (InputStream in = past.backup(PRIOR).orElse(null)) {
      String found = in == null ? null : read(key).orElse(null);
      if (in == null || found == null) {
        return Finding.inOrder();
      }
      String former = new String(in.readAllBytes(), UTF_8);
      if (SysctlValues.areEqual(found, former)) {
        return Finding.inOrder();
      }
      return isWanted(found)
          ? change(found, former, () -> write(former))
          : Finding.spared("the kernel's value is not as Tend left it");
    }
  }

  private boolean isWanted(String found) throws IOException {
    Path memory = context.privateFolder().resolve(REWORDED);
    return SysctlValues.areEqual(found, value)
        || (Files.exists(memory)
            && Bytes.copyOf(Files.readAllBytes(memory)).equals(reworded(found)));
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
      Path memory = context.makePrivateFolder().resolve(REWORDED);
      context.machine().disk().replace(memory, reworded(shown), Access.KEEP.withMode(0600));
    }
  }

  static Optional<String> read(SysctlKey key) throws Failure {
    if (!Files.exists(key.inProc())) {
      return Optional.empty();
    }
    // Numbers come whole only in the first read, so it must have room for them.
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
