package dev.tend.cli.command;

import dev.tend.cli.arguments.Flag;
import dev.tend.cli.arguments.ParsedArguments;
import dev.tend.cli.report.GraphSchema;
import dev.tend.control.view.JsonViews;
import dev.tend.control.view.KindReferenceText;
import dev.tend.engine.KindReference;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** {@code kinds}. */
public final class KindsCommand {
  private final CommandInvocation invocation;

  public KindsCommand(CommandInvocation invocation) {
    this.invocation = invocation;
  }

  public int run() throws IOException, InterruptedException {
    DeployedPlugins.read(invocation);
    ParsedArguments arguments = invocation.arguments();
    List<KindReference> kinds = invocation.engine().kinds();
    List<KindReference.Field> meta = invocation.engine().metaParameters();
    Optional<String> name = arguments.positional();
    KindReference one = name.isPresent() ? KindReferenceText.find(name.get(), kinds) : null;
    String text;
    if (arguments.has(Flag.SCHEMA)) {
      text =
          JsonViews.of(
              one == null ? GraphSchema.ofGraph(kinds, meta) : GraphSchema.ofKind(one, meta));
    } else if (arguments.has(Flag.JSON)) {
      text = JsonViews.ofKinds(one == null ? kinds : List.of(one), meta);
    } else {
      text = one == null ? KindReferenceText.index(kinds, meta) : KindReferenceText.page(one);
    }
    invocation.console().result(text);
    return 0;
  }
}
