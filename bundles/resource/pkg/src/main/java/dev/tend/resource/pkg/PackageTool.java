package dev.tend.resource.pkg;

import dev.tend.api.Log;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What apt and dnf have in common. Packages are named by their {@linkplain Inventory#key keys}. */
interface PackageTool {
  /** The versions that the index has of a package, and the one that the tool would choose. */
  record Offer(Optional<String> candidate, List<String> versions) {
    Optional<String> versionFor(State state) {
      return state.goal() == State.Goal.VERSION
          ? Optional.of(state.text()).filter(versions::contains)
          : candidate;
    }
  }

  /**
   * How the tool is called.
   *
   * @param likePuppet with the options that Puppet's provider gives it, instead of Tend's
   * @param exactVersions the versions are those of a manifest, which Puppet forces on the tool
   */
  record Options(boolean untrusted, boolean likePuppet, boolean exactVersions) {
    static final Options PLAIN = new Options(false, false, false);
  }

  /** Why a package is installed. An autoremove takes a dependency that nothing needs. */
  enum Mark {
    WANTED,
    DEPENDENCY
  }

  /** What one run of the tool is asked to do. */
  sealed interface Order {
    Set<String> names();

    Options options();
  }

  /** The packages that are kept out do not come along, even if they are recommended. */
  record Install(Map<String, String> versions, Set<String> keptOut, Options options)
      implements Order {
    @Override
    public Set<String> names() {
      return versions.keySet();
    }
  }

  record Remove(Set<String> names, boolean purges, Options options) implements Order {
    Remove(Set<String> names) {
      this(names, false, Options.PLAIN);
    }
  }

  /** The other packages that an order would bring, as far as the tool tells, and take away. */
  record Effects(Set<String> brought, Set<String> taken) {}

  /** Reads the database only if it has changed. */
  Inventory inventory() throws IOException, InterruptedException;

  /** The packages that are marked as dependencies. It may name some that are not installed. */
  Set<String> automatic() throws IOException, InterruptedException;

  /**
   * For installed packages, the version that {@code newest} means. It may lack those that have it.
   */
  Map<String, String> candidates(Duration maxIndexAge) throws IOException, InterruptedException;

  /** Has only packages of exactly these names. */
  Map<String, Offer> offers(Set<String> names) throws IOException, InterruptedException;

  /** The packages that provide a virtual one. */
  Set<String> providersOf(String name) throws IOException, InterruptedException;

  /** The packages that came as dependencies, and that nothing needs any more. */
  Set<String> unneeded() throws IOException, InterruptedException;

  Effects preview(Order order) throws IOException, InterruptedException;

  PackageIndex index();

  /** Those that a process holds while it changes packages or the index. */
  Locks locks() throws IOException, InterruptedException;

  /** Clears what would stand in the way of these packages, such as an interrupted run. */
  void prepare(Set<String> toInstall, Options options, Log log)
      throws IOException, InterruptedException;

  /** Fetches what an installation needs. Unlike {@link #carryOut}, it is safe to cut short. */
  void download(Install order, Log log) throws IOException, InterruptedException;

  void carryOut(Order order, Log log) throws IOException, InterruptedException;

  void mark(Set<String> names, Mark mark, Log log) throws IOException, InterruptedException;

  /** The paths that each installed one of these packages ships. */
  Map<String, List<String>> files(Set<String> names) throws IOException, InterruptedException;

  /** The files to watch for changes to installed packages. */
  List<Path> database() throws IOException, InterruptedException;

  /** Text that differs once the database has been written to. */
  String databaseStamp() throws IOException, InterruptedException;
}
