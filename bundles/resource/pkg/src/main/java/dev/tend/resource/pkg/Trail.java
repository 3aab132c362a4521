package dev.tend.resource.pkg;

import dev.tend.api.Bytes;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Context;
import dev.tend.api.machine.Access;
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
 * The other packages that came and went with one. The ledger cannot hold them: it is written before
 * the action, and only the action knows. Each line is a sign, a name, and when it was noted.
 */
record Trail(Context context, Path folder, String name) {
  private static final String REFERENCE = "trail in ";
  private static final Pattern LINE = Pattern.compile("([+-]\\S+) (\\d{1,18})");

  static Trail of(Context context, String name) {
    return new Trail(context, context.privateFolder(), name);
  }

  /** The resource's trail, and those that it left under earlier names. */
  static List<Trail> allOf(Context context, String name, Value.Mapping prior) {
    Set<Path> folders = new TreeSet<>(Set.of(context.privateFolder()));
    for (Value.Entry entry : prior.entries()) {
      if (entry.key().startsWith(REFERENCE)) {
        folders.add(
            context.privateFolder().resolveSibling(entry.key().substring(REFERENCE.length())));
      }
    }
    return folders.stream().map(folder -> new Trail(context, folder, name)).toList();
  }

  /** An entry for the prior state, by which {@link #allOf} finds this trail after a rename. */
  Value.Mapping reference() {
    return Value.Mapping.of(Map.of(REFERENCE + folder.getFileName(), true));
  }

  void note(PackageTool.Effects effects) throws IOException, InterruptedException {
    Map<String, Long> entries = entries();
    long now = System.currentTimeMillis();
    Set<String> news = new TreeSet<>();
    effects.brought().forEach(other -> news.add("+" + other));
    effects.taken().forEach(other -> news.add("-" + other));
    news.remove("+" + name);
    if (!news.isEmpty()) {
      news.forEach(entry -> entries.merge(entry, now, Math::max));
      StringBuilder text = new StringBuilder();
      entries.forEach((entry, time) -> text.append(entry).append(' ').append(time).append('\n'));
      var _ = context.makePrivateFolder();
      context.machine().disk().replace(file(), Bytes.utf8(text.toString()), Access.KEEP);
    }
  }

  /** What is older belongs to a record that has been spared or forgotten. */
  PackageTool.Effects since(long millis) throws IOException {
    Set<String> brought = new TreeSet<>();
    Set<String> taken = new TreeSet<>();
    entries()
        .forEach((entry, time) -> {
          if (time >= millis) {
            (entry.startsWith("+") ? brought : taken).add(entry.substring(1));
          }
        });
    return new PackageTool.Effects(brought, taken);
  }

  void erase() throws IOException {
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
