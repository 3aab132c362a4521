package dev.tend.resource.pkg;

import dev.tend.api.Bytes;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Context;
import dev.tend.api.machine.Access;
import dev.tend.resource.pkg.tool.PackageTool;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A file that lists the other packages which were installed or removed along with one. The ledger
 * cannot hold them, since it is written before the action. Each line is + or -, a name, and a time.
 */
record SideEffectLog(Context context, Path folder, String name) {
  private static final String REFERENCE = "trail in ";
  private static final Pattern LINE = Pattern.compile("([+-]\\S+) (\\d{1,18})");

  static SideEffectLog of(Context context, String name) {
    return new SideEffectLog(context, context.privateFolder(), name);
  }

  /** The resource's log, and those that it wrote under earlier names. */
  static List<SideEffectLog> allOf(Context context, String name, Value.Mapping prior) {
    Set<Path> folders = new TreeSet<>(Set.of(context.privateFolder()));
    for (Value.Entry entry : prior.entries()) {
      if (entry.key().startsWith(REFERENCE)) {
        folders.add(
            context.privateFolder().resolveSibling(entry.key().substring(REFERENCE.length())));
      }
    }
    return folders.stream().map(folder -> new SideEffectLog(context, folder, name)).toList();
  }

  /** An entry for the prior state, by which {@link #allOf} finds this log after a rename. */
  Value.Mapping reference() {
    return Value.Mapping.of(Map.of(REFERENCE + folder.getFileName(), true));
  }

  void record(PackageTool.SideEffects effects) throws IOException, InterruptedException {
    Map<String, Long> entries = entries();
    long now = System.currentTimeMillis();
    Set<String> added = new TreeSet<>();
    effects.installed().forEach(other -> added.add("+" + other));
    effects.removed().forEach(other -> added.add("-" + other));
    added.remove("+" + name);
    if (!added.isEmpty()) {
      added.forEach(entry -> entries.merge(entry, now, Math::max));
      StringBuilder text = new StringBuilder();
      entries.forEach((entry, time) -> text.append(entry).append(' ').append(time).append('\n'));
      var _ = context.makePrivateFolder();
      context.machine().disk().replace(file(), Bytes.utf8(text.toString()), Access.KEEP);
    }
  }

  /** Older lines belong to an undo record that has since been spared or forgotten. */
  static PackageTool.SideEffects read(List<SideEffectLog> logs, long sinceMillis)
      throws IOException {
    Set<String> installed = new TreeSet<>();
    Set<String> removed = new TreeSet<>();
    for (SideEffectLog log : logs) {
      for (Map.Entry<String, Long> entry : log.entries().entrySet()) {
        if (entry.getValue() >= sinceMillis) {
          (entry.getKey().startsWith("+") ? installed : removed).add(entry.getKey().substring(1));
        }
      }
    }
    return new PackageTool.SideEffects(installed, removed);
  }

  void delete() throws IOException {
    Files.deleteIfExists(file());
  }

  private Map<String, Long> entries() throws IOException {
    Map<String, Long> entries = new TreeMap<>();
    if (Files.exists(file())) {
      Files.readAllLines(file(), StandardCharsets.ISO_8859_1).stream()
          .map(LINE::matcher)
          .filter(Matcher::matches)
          .forEach(line -> entries.put(line.group(1), Long.parseLong(line.group(2))));
    }
    return entries;
  }

  private Path file() {
    return folder.resolve(name + ".trail");
  }
}
