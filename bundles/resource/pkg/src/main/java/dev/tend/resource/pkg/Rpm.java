package dev.tend.resource.pkg;

import dev.tend.api.Failure;
import dev.tend.api.machine.Exit;
import dev.tend.api.machine.Machine;
import dev.tend.kit.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Asks rpm's database. */
final class Rpm {
  private static final Tool TOOL = new Tool("rpm", "install the packages dnf and rpm");

  /** The database, in each of rpm's formats. */
  private static final List<String> FILES = List.of("rpmdb.sqlite", "Packages", "Packages.db");

  private static final String FORMAT =
      "%{INSTALLTIME} %{NAME} %{ARCH} %|EPOCH?{%{EPOCH}:}|%{VERSION}-%{RELEASE}\\n";
  private static final Pattern DEPENDANT =
      Pattern.compile(" is needed by \\(installed\\) (\\S+)-[^-]+-[^-]+$");
  private static final Duration PATIENCE_FOR_FILES = Duration.ofSeconds(2);

  private record Setup(Path folder, String architecture) {}

  private final Machine machine;
  private final Cached<Setup> setup = new Cached<>(() -> "", this::readSetup);
  private final Cached<Inventory> inventory = new Cached<>(this::stamp, this::read);

  Rpm(Machine machine) {
    this.machine = machine;
  }

  /** As rpm's users write it: an epoch of 0 is left out. */
  static String version(String printed) {
    return printed.startsWith("0:") ? printed.substring(2) : printed;
  }

  Inventory inventory() throws IOException, InterruptedException {
    return inventory.get();
  }

  List<Path> database() throws IOException, InterruptedException {
    return FILES.stream().map(setup.get().folder()::resolve).toList();
  }

  Path lock() throws IOException, InterruptedException {
    return setup.get().folder().resolve(".rpm.lock");
  }

  /** Readers touch SQLite's log too, so only its size tells of a change. */
  String stamp() throws IOException, InterruptedException {
    return Stamps.of(database())
        + setup.get().folder().resolve("rpmdb.sqlite-wal").toFile().length();
  }

  /** The packages that would go with these. */
  Set<String> dependants(Set<String> keys) throws IOException, InterruptedException {
    Set<String> going = new TreeSet<>(keys);
    for (boolean more = true; more; ) {
      List<String> arguments = new ArrayList<>(List.of("--erase", "--test", "--allmatches", "--"));
      going.forEach(key -> arguments.add(key.replace(':', '.')));
      Exit exit = machine.processes().run(TOOL.command(arguments));
      Set<String> found = Answers.captured(DEPENDANT, exit.output().lossyText().lines().toList());
      if (found.isEmpty()) {
        Answers.require(TOOL, exit);
      }
      more = going.addAll(found);
    }
    going.removeAll(keys);
    return going;
  }

  /** rpm fails for each name that is not installed, and still lists the others. */
  Map<String, List<String>> files(Set<String> names) throws Failure, InterruptedException {
    List<String> arguments =
        new ArrayList<>(List.of("--query", "--queryformat", "[%{=NAME} %{FILENAMES}\\n]", "--"));
    names.forEach(name -> arguments.add(name.replace(':', '.')));
    Exit exit = machine.processes().run(TOOL.command(arguments).withTimeout(PATIENCE_FOR_FILES));
    Map<String, List<String>> files = new HashMap<>();
    for (String line : exit.stdout().lossyText().lines().toList()) {
      String[] words = line.split(" ", 2);
      if (words.length == 2 && words[1].startsWith("/")) {
        files.computeIfAbsent(words[0], _ -> new ArrayList<>()).add(words[1]);
      }
    }
    return files;
  }

  private Setup readSetup() throws Failure, InterruptedException {
    List<String> lines = ask(List.of("--eval", "%{_dbpath}", "--eval", "%{_arch}"));
    return new Setup(Path.of(lines.getFirst()), lines.getLast());
  }

  /** Of several versions, as of a kernel, the one that was installed last counts. */
  private Inventory read() throws IOException, InterruptedException {
    String own = setup.get().architecture();
    Map<String, Standing> packages = new HashMap<>();
    // rpm would make the database that it is asked about.
    if (database().stream().anyMatch(Files::exists)) {
      ask(List.of("--query", "--all", "--queryformat", FORMAT)).stream()
          .sorted()
          .map(line -> line.split(" ", -1))
          .filter(words -> words.length == 4)
          .forEach(words ->
              packages.put(
                  Inventory.key(words[1], words[2], own),
                  new Standing(Standing.Condition.INSTALLED, version(words[3]), false)));
    }
    return new Inventory(own, packages);
  }

  private List<String> ask(List<String> arguments) throws Failure, InterruptedException {
    return Answers.lines(TOOL, machine.processes().run(TOOL.command(arguments)));
  }
}
