package dev.tend.gapi.puppet.translate;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Value;
import dev.tend.gapi.puppet.catalog.CatalogItem;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Translates an Exec. Puppet applies one and then refreshes it, which takes two resources here. */
record ExecTranslator(ManagedPaths paths) implements TypeTranslator {
  private static final Pattern SETTING = Pattern.compile("(\\w+)=([^\\x00]*)");

  /** Puppet ignores the exit status of a refresh command. */
  private static final List<Integer> ANY_STATUS = IntStream.range(0, 256).boxed().toList();

  /**
   * Puppet sets these for itself once it has loaded the type Package, and commands inherit them.
   */
  private static final Map<String, String> FOR_APT =
      Map.of(
          "DEBIAN_FRONTEND", "noninteractive",
          "APT_LISTBUGS_FRONTEND", "none",
          "APT_LISTCHANGES_FRONTEND", "none");

  @Override
  public ItemHandling translate(AttributeReader resource, TranslationContext context)
      throws Untranslatable, InvalidGraphException {
    String title = resource.item.title();
    if (resource.has("name")) {
      throw new Untranslatable("its command is given as name");
    }
    ExecCommands lines = new ExecCommands(resource);
    Map<String, Object> fields = new LinkedHashMap<>();
    Optional<Object> command = lines.one("command");
    fields.put("cmd", command.isPresent() ? command.get() : lines.convert("command", title));
    fields.put("guards", guards(resource, lines));
    Optional<Object> refresh = lines.one("refresh");
    fields.put("auto_shell", true);
    fields.put("env", environment(resource, lines, context));
    fields.put("unset_env", List.of("HOME", "USER", "LOGNAME"));
    addProcessOptions(resource, fields);
    addResultOptions(resource, fields);

    Map<String, Object> refreshed = new LinkedHashMap<>(fields);
    refreshed.put("refreshonly", true);
    refresh.ifPresent(other ->
        refreshed.putAll(Map.of("cmd", other, "returns", ANY_STATUS, "log_output", "never")));
    resource.allowOnly("refreshonly", "true", "false");
    if (resource.flag("refreshonly", false)) {
      return new ItemHandling.Native("exec", resource.item, refreshed, ItemHandling.Refresh.TAKEN);
    }
    fields.put("every", context.runInterval());
    // If a File deletes the path that it creates, watching that path would loop for ever.
    boolean undone = resource.texts("creates").stream().map(Path::of).anyMatch(paths::removes);
    return new ItemHandling.Native(
        new ItemHandling.TendResource(
            "exec", title, fields, undone ? Map.of("poll", context.runInterval()) : Map.of()),
        ItemHandling.Refresh.TAKEN,
        Optional.of(new ItemHandling.TendResource("exec", title + " (on refresh)", refreshed)),
        false);
  }

  /** The guards, in the order in which Puppet evaluates them. */
  private static List<Map<String, Object>> guards(AttributeReader resource, ExecCommands lines)
      throws Untranslatable, InvalidGraphException {
    List<Map<String, Object>> guards = new ArrayList<>();
    for (String path : resource.texts("creates")) {
      guards.add(Map.of("unless_exists", path(resource, "creates", path)));
    }
    lines.several("unless").forEach(guard -> guards.add(Map.of("unless", guard)));
    lines.several("onlyif").forEach(guard -> guards.add(Map.of("if", guard)));
    return guards;
  }

  private static Map<String, Object> environment(
      AttributeReader resource, ExecCommands lines, TranslationContext context)
      throws Untranslatable {
    Map<String, Object> variables = new TreeMap<>();
    if (!context.catalog().ofType("Package").isEmpty()) {
      variables.putAll(FOR_APT);
    }
    String path =
        resource.texts("path").stream()
            .map(part -> part.replaceFirst(":+$", ""))
            .filter(part -> !part.isEmpty())
            .collect(Collectors.joining(":"));
    if (resource.has("path")) {
      if (path.isEmpty() || path.contains("~") || path.contains("\0")) {
        throw resource.unsupported("path");
      }
      variables.put("PATH", path);
    }

    boolean secret = resource.item.isSensitive("environment");
    for (Object item : CatalogItem.asList(resource.evenIfSensitive("environment"))) {
      Matcher setting = SETTING.matcher(item instanceof String text ? text : "");
      if (!setting.matches()) {
        throw resource.unsupported("environment");
      }
      if (setting.group(1).equals("PATH")
          && !setting.group(2).equals(path)
          && lines.searchesPath()) {
        throw new Untranslatable(
            "its programs must be on both its path and the PATH of its environment");
      }
      variables.put(
          setting.group(1), new Value.Text(setting.group(2), secret, resource.item.place()));
    }
    return variables;
  }

  /** Where, as whom and for how long its commands run. */
  private static void addProcessOptions(AttributeReader resource, Map<String, Object> fields)
      throws Untranslatable {
    Optional<String> cwd = resource.text("cwd");
    if (cwd.isPresent()) {
      fields.put("cwd", path(resource, "cwd", cwd.get()));
    }
    for (String who : List.of("user", "group")) {
      resource.matching(who, ".+").ifPresent(name -> fields.put(who, name));
    }
    if (resource.raw("umask").orElse("") instanceof Number) {
      throw resource.unsupported("umask");
    }
    resource.matching("umask", "0{0,2}[0-7]{1,3}").ifPresent(mask -> fields.put("umask", mask));
    String timeout = resource.matching("timeout", "-?\\d{1,9}(\\.0+)?").orElse("300");
    fields.put("timeout", (long) Double.parseDouble(timeout));
  }

  /** What counts as success, and what is said of it. */
  private static void addResultOptions(AttributeReader resource, Map<String, Object> fields)
      throws Untranslatable {
    if (resource.has("returns")) {
      List<String> statuses = resource.texts("returns");
      if (statuses.isEmpty()
          || !statuses.stream()
              .allMatch(it -> it.matches("0|[1-9]\\d{0,2}") && Integer.parseInt(it) < 256)) {
        throw resource.unsupported("returns");
      }
      fields.put("returns", statuses);
    }
    resource.matching("tries", "[1-9]\\d{0,8}").ifPresent(tries -> fields.put("tries", tries));
    resource
        .matching("try_sleep", "\\d{1,9}(\\.\\d+)?")
        .ifPresent(pause -> fields.put("try_sleep", pause));
    String logs = resource.matching("logoutput", "true|false|on_failure").orElse("on_failure");
    if (logs.equals("false")
        || Stream.of("command", "unless", "onlyif").anyMatch(resource.item::isSensitive)) {
      fields.put("log_output", "never");
    } else if (logs.equals("true")) {
      fields.put("log_output", "always");
    }
  }

  /** Refuses "..", which Tend would resolve without regard to symbolic links. */
  private static String path(AttributeReader resource, String name, String path)
      throws Untranslatable {
    if (!path.startsWith("/") || path.contains("\0") || (path + "/").contains("/../")) {
      throw resource.unsupported(name);
    }
    return path;
  }
}
