package dev.tend.cli.command;

import dev.tend.api.Failure;
import dev.tend.api.graph.Spelling;
import dev.tend.cli.arguments.Flag;
import dev.tend.control.view.JsonViews;
import dev.tend.engine.KindReference;
import dev.tend.engine.inner.InnerEngine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Model.PositionalParamSpec;

/** {@code scaffold}. */
public final class ScaffoldCommand {
  private static final List<String> SORTS = List.of("resource", "gapi");
  private static final String NAME = "[a-z][a-z0-9_-]{0,63}";

  private final CommandInvocation invocation;

  public ScaffoldCommand(CommandInvocation invocation) {
    this.invocation = invocation;
  }

  public static PositionalParamSpec words() {
    return PositionalParamSpec.builder()
        .index("0..*")
        .arity("0..*")
        .type(List.class)
        .auxiliaryTypes(String.class)
        .paramLabel("resource|gapi NAME DIR")
        .hideParamSyntax(true)
        .description("The sort of plugin, its name, and a folder that is new or empty.")
        .build();
  }

  public int run() throws IOException {
    List<String> words = invocation.arguments().positionals();
    if (words.size() != 3 || words.getLast().isEmpty()) {
      throw new Failure(
          "scaffold takes a sort, a name and a folder, as in: tend scaffold resource note ./note");
    }
    if (invocation.arguments().has(Flag.NOOP)) {
      throw new Failure("scaffold only writes new files, and has no --noop");
    }
    String sort = words.get(0);
    String name = words.get(1);
    if (!SORTS.contains(sort)) {
      throw new Failure("cannot scaffold a \"" + sort + "\"" + Spelling.hint(sort, SORTS));
    }
    checkName(sort, name);
    Path home = Path.of(System.getProperty("tend.home")).toRealPath();
    Path folder = Path.of(words.get(2)).toAbsolutePath();
    new PluginProjectWriter(home, sort, name).writeTo(folder);
    Path project = folder.toRealPath();
    List<String> next = nextCommands(home, project, sort, name);
    if (invocation.arguments().has(Flag.JSON)) {
      invocation.console().result(JsonViews.of(Map.of("folder", project.toString())));
    } else {
      invocation.console().result("Wrote the project. Next:\n\n  " + String.join("\n  ", next));
    }
    return 0;
  }

  private void checkName(String sort, String name) throws Failure {
    if (!name.matches(NAME)) {
      String near = name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_-]+", "-");
      throw new Failure(
          "\"%s\" cannot name a plugin: start with a letter, and use up to 64 of a-z, 0-9, _ and -%s"
              .formatted(name, near.matches(NAME) ? ", as in " + near : ""));
    }
    InnerEngine engine = invocation.engine();
    List<String> builtIn =
        sort.equals("gapi")
            ? engine.gapis()
            : engine.kinds().stream().map(KindReference::name).toList();
    if (builtIn.contains(name)) {
      throw new Failure(
          "\"%s\" is built in, and the plugin would take its place; choose another name, such as my-%1$s"
              .formatted(name));
    }
  }

  private List<String> nextCommands(Path home, Path project, String sort, String name)
      throws Failure {
    Path deploy =
        invocation.arguments().path(Flag.DEPLOY_DIR).map(Path::toAbsolutePath).orElse(null);
    String run = sort.equals("gapi") ? " run --gapi " + name + " example.txt" : " run example.yaml";
    return List.of(
        "cd " + quoted(project),
        "./build",
        "cp target/"
            + name
            + ".jar "
            + quoted(deploy == null ? home.resolve("deploy") : deploy)
            + "/",
        quoted(home.resolve("bin/tend"))
            + run
            + " --tmp-prefix"
            + (deploy == null ? "" : " --deploy-dir " + quoted(deploy)));
  }

  private static String quoted(Path path) {
    String text = path.toString();
    return text.matches("[\\w./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }
}
