package dev.tend.linux;

import dev.tend.api.machine.PackageLocks;
import dev.tend.linux.disk.PosixLocks;
import dev.tend.linux.libc.ProcFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** Reads the state of dpkg, apt, rpm and dnf from who holds their lock files. */
final class LinuxPackageLocks implements PackageLocks {
  private static final Path DPKG_FRONTEND = Path.of("/var/lib/dpkg/lock-frontend");
  private static final Path DPKG_DATABASE = Path.of("/var/lib/dpkg/lock");

  /** Each of these is held for just as long as a transaction runs, scriptlets included. */
  private static final List<Path> RPM =
      List.of(
          Path.of("/var/lib/rpm/.rpm.lock"),
          Path.of("/usr/lib/sysimage/rpm/.rpm.lock"),
          Path.of("/run/dnf/rpmtransaction.lock"));

  private static final String TEND_MAIN_CLASS = "dev.tend.launcher.";

  @Override
  public Optional<String> openTransaction() {
    OptionalInt pid = dpkgTransaction();
    for (int i = 0; pid.isEmpty() && i < RPM.size(); i++) {
      pid = PosixLocks.writerOf(RPM.get(i));
    }
    if (pid.isEmpty()) {
      return Optional.empty();
    }
    Holder holder = describe(pid.getAsInt());
    return holder.waitsForTend()
        ? Optional.empty()
        : Optional.of(holder.process() + " has a package transaction open");
  }

  /**
   * A front end such as apt holds both locks while it resolves, prompts and downloads. It gives up
   * the database's lock before its first dpkg run, and keeps its own until after the last. A dpkg
   * that has no front end takes both.
   */
  private static OptionalInt dpkgTransaction() {
    OptionalInt frontend = PosixLocks.writerOf(DPKG_FRONTEND);
    OptionalInt database = PosixLocks.writerOf(DPKG_DATABASE);
    if (frontend.isEmpty()) {
      return database;
    }
    int pid = frontend.getAsInt();
    boolean onlyPrepares = pid > 0 && frontend.equals(database) && !programOf(pid).equals("dpkg");
    return onlyPrepares ? OptionalInt.empty() : frontend;
  }

  @Override
  public Optional<Holder> holderOf(Path lockFile) {
    OptionalInt pid = PosixLocks.writerOf(lockFile);
    return pid.isEmpty() ? Optional.empty() : Optional.of(describe(pid.getAsInt()));
  }

  private static Holder describe(int pid) {
    if (pid <= 0) {
      return new Holder("a process outside Tend's namespace", false);
    }
    return new Holder(programOf(pid) + " (process " + pid + ")", waitsForTend(pid));
  }

  /** Whether this Tend or a {@code tend wait} runs below the holder, unless Tend started that. */
  private static boolean waitsForTend(int pid) {
    long self = ProcessHandle.current().pid();
    return ProcessHandle.of(pid).stream()
        .filter(holder -> !hasAncestor(holder, self))
        .flatMap(ProcessHandle::descendants)
        .anyMatch(process -> process.pid() == self || isTendWait(process.pid()));
  }

  private static boolean hasAncestor(ProcessHandle process, long ancestor) {
    ProcessHandle parent = process.parent().orElse(null);
    return parent != null && (parent.pid() == ancestor || hasAncestor(parent, ancestor));
  }

  private static boolean isTendWait(long pid) {
    List<String> words = List.of(ProcFiles.read(pid + "/cmdline").split("\0", -1));
    return words.contains("wait")
        && words.stream().anyMatch(word -> word.startsWith(TEND_MAIN_CLASS));
  }

  private static String programOf(int pid) {
    String name = ProcFiles.read(pid + "/comm").strip();
    return name.isEmpty() ? "a package manager" : name;
  }
}
