package dev.tend.resource.pkg;

import dev.tend.api.Log;
import dev.tend.api.machine.PathWatches;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What apt and dnf have in common. Packages are named by their {@linkplain Inventory#key keys}. */
interface PackageTool {
  /** The versions that the index has of a package, and the one that the tool would choose. */
  record Offer(Optional<String> candidate, List<String> versions) {}

  /** What one run of the tool is asked to do. */
  sealed interface Order {
    Set<String> names();
  }

  record Install(Map<String, String> versions, boolean untrusted) implements Order {
    @Override
    public Set<String> names() {
      return versions.keySet();
    }
  }

  record Remove(Set<String> names, boolean purges) implements Order {}

  /** The other packages that an order would bring, as far as the tool tells, and take away. */
  record Effects(Set<String> brought, Set<String> taken) {}

  /** Reads the database only if it has changed. */
  Inventory inventory() throws IOException, InterruptedException;

  /**
   * For installed packages, the version that {@code newest} means. It may lack those that have it.
   */
  Map<String, String> candidates() throws IOException, InterruptedException;

  /** Has only packages of exactly these names. */
  Map<String, Offer> offers(Set<String> names) throws IOException, InterruptedException;

  /** The packages that provide a virtual one. */
  Set<String> providersOf(String name) throws IOException, InterruptedException;

  /** The packages that came as dependencies, and that nothing needs any more. */
  Set<String> unneeded() throws IOException, InterruptedException;

  Effects preview(Order order) throws IOException, InterruptedException;

  /** Whether the sources have changed since the index was updated. */
  boolean isIndexBehind() throws IOException;

  /** The files that a process locks while it changes packages or the index. */
  List<Path> locks() throws IOException, InterruptedException;

  void updateIndex(Log log) throws IOException, InterruptedException;

  /**
   * Finishes what an interrupted run has left, as far as it stands in the way of these packages.
   */
  void recover(Set<String> toInstall, Log log) throws IOException, InterruptedException;

  /** Fetches what an installation needs. Unlike {@link #carryOut}, it is safe to cut short. */
  void download(Install order, Log log) throws IOException, InterruptedException;

  void carryOut(Order order, Log log) throws IOException, InterruptedException;

  void markAsDependencies(Set<String> names) throws IOException, InterruptedException;

  /** The paths that each installed one of these packages ships. */
  Map<String, List<String>> files(Set<String> names) throws IOException, InterruptedException;

  /** The files to watch for changes to installed packages. */
  List<Path> database() throws IOException, InterruptedException;

  /** Text that differs once the database has been written to. */
  String databaseStamp() throws IOException, InterruptedException;

  /** What to watch for changes to the versions on offer. */
  Map<Path, PathWatches.Scope> index();

  String indexStamp() throws IOException;
}
