package dev.tend.cli;

import dev.tend.cli.show.GraphSchema;
import dev.tend.cli.show.Json;
import dev.tend.cli.show.KindPages;
import dev.tend.engine.KindReference;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** {@code kinds}. */
final class KindsCommand {
  private final Invocation invocation;

  KindsCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  int run() throws IOException, InterruptedException {
    DeployedPlugins.read(invocation);
    Arguments arguments = invocation.arguments();
    List<KindReference> kinds = invocation.engine().kinds();
    List<KindReference.Field> meta = invocation.engine().metaParameters();
    Optional<String> name = arguments.positional();
    KindReference one = name.isPresent() ? KindPages.find(name.get(), kinds) : null;
    String text;
    if (arguments.has(Flag.SCHEMA)) {
      text =
          Json.of(one == null ? GraphSchema.ofGraph(kinds, meta) : GraphSchema.ofKind(one, meta));
    } else if (arguments.has(Flag.JSON)) {
      text = Json.ofKinds(one == null ? kinds : List.of(one), meta);
    } else {
      text = one == null ? KindPages.index(kinds, meta) : KindPages.page(one);
    }
    invocation.console().result(text);
    return 0;
  }
}
