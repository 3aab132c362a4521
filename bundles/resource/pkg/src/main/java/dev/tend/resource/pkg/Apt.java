package dev.tend.resource.pkg;

import dev.tend.api.Failure;
import dev.tend.api.Log;
import dev.tend.api.machine.Machine;
import dev.tend.api.machine.PathWatches;
import dev.tend.parts.Tool;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** apt and dpkg. */
final class Apt implements PackageTool {
  private static final Tool MARK = new Tool("apt-mark", AptGet.CURE);
  private static final Path LISTS = Path.of("/var/lib/apt/lists");
  private static final List<Path> SOURCES =
      List.of(Path.of("/etc/apt/sources.list"), Path.of("/etc/apt/sources.list.d"));
  private static final List<Path> PREFERENCES =
      List.of(Path.of("/etc/apt/preferences"), Path.of("/etc/apt/preferences.d"));

  /** An upgrade has the old version in brackets instead. */
  private static final Pattern NEW = Pattern.compile("^Inst (\\S+) \\(");

  private static final Pattern REMOVED = Pattern.compile("^(?:Remv|Purg) (\\S+)");

  private final Machine machine;
  private final Dpkg dpkg = new Dpkg(Path.of("/var/lib/dpkg"));
  private final AptGet aptGet;
  private final AptCache cache;
  private final Cached<Map<String, String>> candidates;
  private volatile FileTime sourcesAtUpdate = FileTime.fromMillis(0);

  Apt(Machine machine) {
    this.machine = machine;
    aptGet = new AptGet(machine);
    cache = new AptCache(machine);
    candidates = new Cached<>(() -> databaseStamp() + indexStamp(), this::readCandidates);
  }

  @Override
  public Inventory inventory() throws IOException, InterruptedException {
    return dpkg.inventory();
  }

  @Override
  public Map<String, String> candidates() throws IOException, InterruptedException {
    return candidates.get();
  }

  private Map<String, String> readCandidates() throws IOException, InterruptedException {
    Map<String, String> found = new HashMap<>();
    offers(inventory().present())
        .forEach((name, offer) -> offer.candidate().ifPresent(it -> found.put(name, it)));
    return found;
  }

  @Override
  public Map<String, Offer> offers(Set<String> names) throws Failure, InterruptedException {
    return cache.offers(names);
  }

  @Override
  public Set<String> providersOf(String name) throws Failure, InterruptedException {
    return cache.providersOf(name);
  }

  @Override
  public Set<String> unneeded() throws Failure, InterruptedException {
    return Answers.captured(
        REMOVED,
        aptGet.simulate(List.of("-oAPT::AutoRemove::SuggestsImportant=false", "autoremove")));
  }

  @Override
  public Effects preview(Order order) throws IOException, InterruptedException {
    List<String> lines = aptGet.simulate(argumentsFor(order));
    Set<String> taken = Answers.captured(REMOVED, lines);
    taken.removeAll(order.names());
    return new Effects(Answers.captured(NEW, lines), taken);
  }

  /** The lists keep their servers' times, but each update works in these two folders. */
  @Override
  public boolean isIndexBehind() throws IOException {
    FileTime sources = sourcesChanged();
    FileTime index = Stamps.latest(List.of(LISTS, LISTS.resolve("partial")), "lastModifiedTime");
    return !sources.equals(sourcesAtUpdate) && sources.compareTo(index) > 0;
  }

  private static FileTime sourcesChanged() throws IOException {
    return Stamps.latest(Stamps.withChildren(SOURCES), "ctime");
  }

  @Override
  public List<Path> locks() {
    return AptGet.LOCKS;
  }

  @Override
  public void updateIndex(Log log) throws IOException, InterruptedException {
    sourcesAtUpdate = sourcesChanged();
    aptGet.update(log);
  }

  @Override
  public void recover(Set<String> toInstall, Log log) throws IOException, InterruptedException {
    if (dpkg.hasJournal() || anyIs(Standing.Condition.UNCONFIGURED, toInstall)) {
      aptGet.configurePending(log);
    }
  }

  @Override
  public void download(Install order, Log log) throws IOException, InterruptedException {
    aptGet.download(argumentsFor(order), log);
  }

  @Override
  public void carryOut(Order order, Log log) throws IOException, InterruptedException {
    aptGet.change(argumentsFor(order), log);
  }

  /**
   * apt reads a last + or - as an order of its own unless the whole word is a package. These are:
   * each is from the database or the index.
   */
  private List<String> argumentsFor(Order order) throws IOException, InterruptedException {
    List<String> arguments = new ArrayList<>();
    switch (order) {
      case Install install -> {
        if (install.untrusted()) {
          arguments.add("--allow-unauthenticated");
        }
        if (anyIs(Standing.Condition.HALF_INSTALLED, install.names())) {
          arguments.add("--reinstall");
        }
        arguments.addAll(List.of("--allow-downgrades", "install", "--"));
        install.versions().forEach((name, version) -> arguments.add(name + "=" + version));
      }
      case Remove remove -> {
        if (anyIs(Standing.Condition.HALF_INSTALLED, remove.names())) {
          arguments.add("-oDpkg::Options::=--force-remove-reinstreq");
        }
        arguments.addAll(List.of(remove.purges() ? "purge" : "remove", "--"));
        arguments.addAll(remove.names());
      }
    }
    return arguments;
  }

  private boolean anyIs(Standing.Condition condition, Set<String> names)
      throws IOException, InterruptedException {
    Inventory inventory = inventory();
    return names.stream().anyMatch(name -> inventory.of(name).condition() == condition);
  }

  @Override
  public void markAsDependencies(Set<String> names) throws Failure, InterruptedException {
    List<String> arguments = new ArrayList<>(List.of(AptGet.EXACT_NAMES, "auto", "--"));
    arguments.addAll(names);
    Answers.require(MARK, machine.processes().run(MARK.command(arguments)));
  }

  @Override
  public Map<String, List<String>> files(Set<String> names)
      throws IOException, InterruptedException {
    Inventory inventory = inventory();
    Map<String, List<String>> files = new HashMap<>();
    for (String name : names) {
      files.put(name, dpkg.files(inventory.key(name), inventory.architecture()));
    }
    return files;
  }

  @Override
  public List<Path> database() {
    return List.of(dpkg.status());
  }

  @Override
  public String databaseStamp() throws IOException {
    return dpkg.stamp();
  }

  @Override
  public Map<Path, PathWatches.Scope> index() {
    return Map.of(LISTS, PathWatches.Scope.CHILDREN, Path.of("/etc/apt"), PathWatches.Scope.TREE);
  }

  @Override
  public String indexStamp() throws IOException {
    return Stamps.of(Stamps.withChildren(List.of(LISTS)))
        + Stamps.of(Stamps.withChildren(SOURCES))
        + Stamps.of(Stamps.withChildren(PREFERENCES));
  }
}
