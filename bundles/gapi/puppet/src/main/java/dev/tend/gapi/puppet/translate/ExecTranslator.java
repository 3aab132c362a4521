package dev.tend.gapi.puppet.translate;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Value;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Translates an Exec. Puppet applies one and then refreshes it, which takes two resources here. */
record ExecTranslator(AttributeReader resource, TranslationContext context) {
  private static final Pattern SETTING = Pattern.compile("(\\w+)=([^\\x00]*)");

  /** Puppet ignores the exit status of a refresh command. */
  private static final List<Integer> ANY_STATUS = IntStream.range(0, 256).boxed().toList();

  /** Commands inherit these from Puppet, which sets them once it has loaded the type Package. */
  private static final Map<String, String> FOR_APT =
      Map.of(
          "DEBIAN_FRONTEND", "noninteractive",
          "APT_LISTBUGS_FRONTEND", "none",
          "APT_LISTCHANGES_FRONTEND", "none");

  ItemHandling translate(ManagedPaths paths) throws Untranslatable, InvalidGraphException {
    String title = resource.item.title();
    if (resource.has("name")) {
      throw new Untranslatable("its command is given as name");
    }
    ExecCommands commands = new ExecCommands(resource);
    Map<String, Object> fields = new LinkedHashMap<>();
    Optional<Object> command = commands.one("command");
    fields.put("cmd", command.isPresent() ? command.get() : commands.convert("command", title));
    fields.put("guards", guards(commands));
    Optional<Object> refresh = commands.one("refresh");
    fields.put("auto_shell", true);
    fields.put("env", environment(commands));
    fields.put("unset_env", List.of("HOME", "USER", "LOGNAME"));
    addProcessOptions(fields);
    addResultOptions(fields);

    Map<String, Object> refreshed = new LinkedHashMap<>(fields);
    refreshed.put("refreshonly", true);
    refresh.ifPresent(other ->
        refreshed.putAll(Map.of("cmd", other, "returns", ANY_STATUS, "log_output", "never")));
    if (resource.allowOnly("refreshonly", "true", "false").equals("true")) {
      return new ItemHandling.Native("exec", resource.item, refreshed, ItemHandling.Refresh.TAKEN);
    }
    fields.put("every", context.runInterval());
    // If a File deletes the path that it creates, watching that path would loop for ever.
    boolean undone = resource.texts("creates").stream().map(Path::of).anyMatch(paths::removes);
    Map<String, ?> meta = undone ? Map.of("poll", context.runInterval()) : Map.of();
    var main = new ItemHandling.TendResource("exec", title, fields, meta);
    var refresher = new ItemHandling.TendResource("exec", title + " (on refresh)", refreshed);
    return new ItemHandling.Native(main, ItemHandling.Refresh.TAKEN, Optional.of(refresher), false);
  }

  /** The guards, in the order in which Puppet evaluates them. */
  private List<Map<String, Object>> guards(ExecCommands commands)
      throws Untranslatable, InvalidGraphException {
    List<Map<String, Object>> guards = new ArrayList<>();
    for (String path : resource.texts("creates")) {
      guards.add(Map.of("unless_exists", path("creates", path)));
    }
    commands.several("unless").forEach(guard -> guards.add(Map.of("unless", guard)));
    commands.several("onlyif").forEach(guard -> guards.add(Map.of("if", guard)));
    return guards;
  }

  private Map<String, Object> environment(ExecCommands commands) throws Untranslatable {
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
      String name = setting.group(1);
      if (name.equals("PATH") && !setting.group(2).equals(path) && commands.searchesPath()) {
        throw new Untranslatable(
            "its programs must be on both its path and the PATH of its environment");
      }
      variables.put(name, new Value.Text(setting.group(2), secret, resource.item.place()));
    }
    return variables;
  }

  /** Where, as whom and for how long its commands run. */
  private void addProcessOptions(Map<String, Object> fields) throws Untranslatable {
    Optional<String> cwd = resource.text("cwd");
    if (cwd.isPresent()) {
      fields.put("cwd", path("cwd", cwd.get()));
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
  private void addResultOptions(Map<String, Object> fields) throws Untranslatable {
    if (resource.has("returns")) {
      List<String> statuses = resource.texts("returns");
      Predicate<String> isStatus =
          it -> it.matches("0|[1-9]\\d{0,2}") && Integer.parseInt(it) < 256;
      if (statuses.isEmpty() || !statuses.stream().allMatch(isStatus)) {
        throw resource.unsupported("returns");
      }
      fields.put("returns", statuses);
    }
    resource.matching("tries", "[1-9]\\d{0,8}").ifPresent(tries -> fields.put("tries", tries));
    resource
        .matching("try_sleep", "\\d{1,9}(\\.\\d+)?")
        .ifPresent(it -> fields.put("try_sleep", it));
    String logs = resource.matching("logoutput", "true|false|on_failure").orElse("on_failure");
    if (logs.equals("false")
        || Stream.of("command", "unless", "onlyif").anyMatch(resource.item::isSensitive)) {
      fields.put("log_output", "never");
    } else if (logs.equals("true")) {
      fields.put("log_output", "always");
    }
  }

  /** Refuses "..", which Tend would resolve without regard to symbolic links. */
  private String path(String name, String path) throws Untranslatable {
    if (!path.startsWith("/") || path.contains("\0") || (path + "/").contains("/../")) {
      throw resource.unsupported(name);
    }
    return path;
  }
}
