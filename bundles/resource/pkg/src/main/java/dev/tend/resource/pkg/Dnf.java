package dev.tend.resource.pkg;

import dev.tend.api.Failure;
import dev.tend.api.Log;
import dev.tend.api.machine.Command;
import dev.tend.api.machine.Machine;
import dev.tend.api.machine.PathWatches;
import dev.tend.parts.Tool;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** dnf and rpm. dnf waits for its own locks, and notices changed sources by itself. */
final class Dnf implements PackageTool {
  static final Tool DNF = new Tool("dnf", "install the package dnf, or set tool: apt");

  private static final Path CACHE = Path.of("/var/cache/dnf");
  private static final Path SOURCES = Path.of("/etc/yum.repos.d");
  private static final String LATEST = "--latest-limit=1";
  private static final List<String> OPTIONS =
      List.of("-y", "--setopt=clean_requirements_on_remove=False", "--setopt=exit_on_lock=False");

  private final Machine machine;
  private final Rpm rpm;
  private final Cached<Map<String, String>> candidates;

  Dnf(Machine machine) {
    this.machine = machine;
    rpm = new Rpm(machine);
    candidates = new Cached<>(() -> databaseStamp() + indexStamp(), this::readCandidates);
  }

  @Override
  public Inventory inventory() throws IOException, InterruptedException {
    return rpm.inventory();
  }

  @Override
  public Map<String, String> candidates() throws IOException, InterruptedException {
    return candidates.get();
  }

  private Map<String, String> readCandidates() throws IOException, InterruptedException {
    Map<String, String> found = new HashMap<>();
    query(List.of("--upgrades", LATEST), Set.of())
        .forEach((name, versions) -> found.put(name, versions.getFirst()));
    return found;
  }

  @Override
  public Map<String, Offer> offers(Set<String> names) throws IOException, InterruptedException {
    Map<String, List<String>> all = query(List.of(), names);
    all.keySet().retainAll(names);
    Map<String, List<String>> latest =
        all.values().stream().allMatch(it -> it.size() == 1) ? all : query(List.of(LATEST), names);
    Map<String, Offer> offers = new HashMap<>();
    all.forEach((name, versions) ->
        offers.put(
            name, new Offer(latest.getOrDefault(name, List.of()).stream().findFirst(), versions)));
    return offers;
  }

  @Override
  public Set<String> providersOf(String name) throws IOException, InterruptedException {
    return query(List.of("--whatprovides=" + name), Set.of()).keySet();
  }

  @Override
  public Set<String> unneeded() throws IOException, InterruptedException {
    return query(List.of("--unneeded"), Set.of()).keySet();
  }

  /** The versions of each package that is found. */
  private Map<String, List<String>> query(List<String> filters, Set<String> names)
      throws IOException, InterruptedException {
    List<String> arguments =
        new ArrayList<>(List.of("-q", "repoquery", "--queryformat=%{name} %{arch} %{evr}\\n"));
    arguments.addAll(filters);
    names.forEach(name -> arguments.add(name.replace(':', '.')));
    String own = inventory().architecture();
    Map<String, List<String>> found = new TreeMap<>();
    for (String line : Answers.lines(DNF, machine.processes().run(command(arguments)))) {
      String[] words = line.split(" ", -1);
      if (words.length == 3) {
        found
            .computeIfAbsent(Inventory.key(words[0], words[1], own), _ -> new ArrayList<>())
            .add(Rpm.version(words[2]));
      }
    }
    return found;
  }

  /** dnf erases nothing to make room for a package. */
  @Override
  public Effects preview(Order order) throws IOException, InterruptedException {
    return new Effects(
        Set.of(), order instanceof Remove ? rpm.dependants(order.names()) : Set.of());
  }

  @Override
  public boolean isIndexBehind() {
    return false;
  }

  @Override
  public List<Path> locks() throws IOException, InterruptedException {
    return List.of(rpm.lock());
  }

  @Override
  public void updateIndex(Log log) throws Failure, InterruptedException {
    run(List.of("--refresh", "makecache"));
  }

  /** rpm knows no half-installed state. */
  @Override
  public void recover(Set<String> toInstall, Log log) {}

  @Override
  public void download(Install order, Log log) throws Failure, InterruptedException {
    List<String> arguments = argumentsFor(order);
    arguments.add(1, "--downloadonly");
    run(arguments);
  }

  @Override
  public void carryOut(Order order, Log log) throws IOException, InterruptedException {
    Answers.require(DNF, Detached.run(command(argumentsFor(order)), log));
  }

  /** dnf 4 takes no {@code --}. No name can begin with a dash. */
  private static List<String> argumentsFor(Order order) {
    List<String> arguments = new ArrayList<>();
    switch (order) {
      case Install install -> {
        arguments.add("install");
        if (install.untrusted()) {
          arguments.add("--nogpgcheck");
        }
        install.versions().forEach((key, version) -> arguments.add(label(key, version)));
      }
      case Remove remove -> {
        arguments.add("remove");
        remove.names().forEach(key -> arguments.add(key.replace(':', '.')));
      }
    }
    return arguments;
  }

  private static String label(String key, String version) {
    String[] parts = key.split(":", 2);
    return parts[0] + "-" + version + (parts.length == 1 ? "" : "." + parts[1]);
  }

  @Override
  public void markAsDependencies(Set<String> names) throws Failure, InterruptedException {
    List<String> arguments = new ArrayList<>(List.of("mark", "remove"));
    names.forEach(key -> arguments.add(key.replace(':', '.')));
    run(arguments);
  }

  private void run(List<String> arguments) throws Failure, InterruptedException {
    Answers.require(DNF, machine.processes().run(command(arguments)));
  }

  private static Command command(List<String> arguments) throws Failure {
    return DNF.command(Stream.concat(OPTIONS.stream(), arguments.stream()).toList());
  }

  @Override
  public Map<String, List<String>> files(Set<String> names)
      throws IOException, InterruptedException {
    return rpm.files(names);
  }

  @Override
  public List<Path> database() throws IOException, InterruptedException {
    return rpm.database();
  }

  @Override
  public String databaseStamp() throws IOException, InterruptedException {
    return rpm.stamp();
  }

  @Override
  public Map<Path, PathWatches.Scope> index() {
    return Map.of(CACHE, PathWatches.Scope.CHILDREN, SOURCES, PathWatches.Scope.TREE);
  }

  @Override
  public String indexStamp() throws IOException {
    List<Path> indexes =
        Stamps.withChildren(List.of(CACHE)).stream()
            .filter(file -> file.toString().endsWith(".solv"))
            .toList();
    return Stamps.of(indexes) + Stamps.of(Stamps.withChildren(List.of(SOURCES)));
  }
}
