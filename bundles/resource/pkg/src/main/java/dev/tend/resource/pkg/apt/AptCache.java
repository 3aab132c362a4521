package dev.tend.resource.pkg.apt;

import dev.tend.api.Failure;
import dev.tend.api.machine.Machine;
import dev.tend.kit.SystemTool;
import dev.tend.resource.pkg.tool.PackageTool;
import dev.tend.resource.pkg.tool.ToolOutput;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Queries apt's index with apt-cache. */
final class AptCache {
  private static final SystemTool TOOL = new SystemTool("apt-cache", AptGet.CURE);

  /** The output for this many names stays well below {@code Exit.outputLimit}. */
  private static final int NAMES_AT_ONCE = 500;

  private static final Pattern CANDIDATE = Pattern.compile("^  Candidate: (\\d\\S*)$");
  private static final Pattern VERSION = Pattern.compile("^ (?:\\*\\*\\*|   ) (\\S+) -?\\d+");
  private static final Pattern FIRST_WORD = Pattern.compile("^(\\S+) ");

  private final Machine machine;

  AptCache(Machine machine) {
    this.machine = machine;
  }

  Map<String, PackageTool.Offer> offers(Set<String> names) throws Failure, InterruptedException {
    Map<String, PackageTool.Offer> offers = new HashMap<>();
    List<String> all = List.copyOf(names);
    for (int from = 0; from < all.size(); from += NAMES_AT_ONCE) {
      List<String> some = all.subList(from, Math.min(all.size(), from + NAMES_AT_ONCE));
      offers.putAll(offersIn(query("policy", some)));
    }
    offers.keySet().retainAll(names);
    return offers;
  }

  Set<String> providersOf(String name) throws Failure, InterruptedException {
    List<String> lines = query("showpkg", List.of(name));
    if (!lines.contains("Package: " + name)) {
      return Set.of();
    }
    return ToolOutput.firstGroups(
        FIRST_WORD,
        lines.stream().dropWhile(line -> !line.startsWith("Reverse Provides:")).skip(1).toList());
  }

  static Map<String, PackageTool.Offer> offersIn(List<String> policy) {
    Map<String, List<String>> sections = new HashMap<>();
    List<String> section = new ArrayList<>();
    for (String line : policy) {
      if (!line.startsWith(" ") && line.endsWith(":")) {
        section = new ArrayList<>();
        sections.put(line.substring(0, line.length() - 1), section);
      } else {
        section.add(line);
      }
    }
    Map<String, PackageTool.Offer> offers = new HashMap<>();
    sections.forEach((name, lines) ->
        offers.put(
            name,
            new PackageTool.Offer(
                ToolOutput.firstGroups(CANDIDATE, lines).stream().findFirst(),
                List.copyOf(ToolOutput.firstGroups(VERSION, lines)))));
    return offers;
  }

  private List<String> query(String subcommand, List<String> names)
      throws Failure, InterruptedException {
    List<String> arguments = new ArrayList<>(List.of(AptGet.EXACT_NAMES, subcommand, "--"));
    arguments.addAll(names);
    return ToolOutput.lines(TOOL, machine.processes().run(TOOL.command(arguments)));
  }
}
