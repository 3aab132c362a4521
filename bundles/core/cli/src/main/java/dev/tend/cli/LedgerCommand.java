package dev.tend.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.Failure;
import dev.tend.api.graph.ResourceId;
import dev.tend.cli.control.Client;
import dev.tend.cli.ledger.LedgerPages;
import dev.tend.cli.show.Console;
import dev.tend.engine.spi.Ledger;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Model.PositionalParamSpec;

/** {@code ledger}. Reading works beside a running Tend, and forgetting goes through it. */
final class LedgerCommand {
  private static final int CHUNK = 1 << 20;

  private final Invocation invocation;
  private final Arguments arguments;
  private final Console console;
  private final boolean json;
  private final Path prefix;
  private final LedgerPages pages;

  LedgerCommand(Invocation invocation) throws IOException {
    this.invocation = invocation;
    arguments = invocation.arguments();
    console = invocation.console();
    json = arguments.has(Flag.JSON);
    prefix = PrefixChoice.named(arguments);
    pages = new LedgerPages(invocation.ledgers(), prefix);
  }

  static PositionalParamSpec words() {
    return Syntax.words(
        "list|show|forget [RESOURCE]", "What to do. A resource is written kind[name].");
  }

  int run() throws IOException, InterruptedException {
    List<String> words = arguments.positionals();
    String verb = words.isEmpty() ? "" : words.getFirst();
    if (!List.of("list", "show", "forget").contains(verb)
        || words.size() != (verb.equals("list") ? 1 : 2)) {
      throw new Failure("usage: tend ledger list | show 'kind[name]' | forget 'kind[name]'");
    }
    if (arguments.has(Flag.CONTENT) ? !verb.equals("show") : arguments.has(Flag.OUT)) {
      throw new Failure("--content belongs to ledger show, and --out needs --content");
    }
    arguments.refuseTogether(Flag.CONTENT, Flag.JSON);
    if (arguments.has(Flag.NOOP) && (verb.equals("forget") || arguments.has(Flag.OUT))) {
      throw new Failure("ledger has no --noop");
    }
    Thread main = Thread.currentThread();
    invocation.signals().listen(_ -> main.interrupt());
    if (arguments.has(Flag.CONTENT)) {
      fetch(resource(words), arguments.value(Flag.CONTENT).orElseThrow());
    } else {
      console.result(
          switch (verb) {
            case "list" -> pages.list(json);
            case "show" -> pages.show(resource(words), json);
            default -> forget(resource(words));
          });
    }
    return 0;
  }

  private static ResourceId resource(List<String> words) throws Failure {
    String word = words.getLast();
    return ResourceId.parse(word)
        .orElseThrow(
            () -> new Failure("\"" + word + "\" does not name a resource; write kind[name]"));
  }

  private String forget(ResourceId id) throws Failure, InterruptedException {
    Optional<Client> running = Client.connectIfRunning(prefix);
    if (running.isEmpty()) {
      // Asking first keeps a mistyped prefix from being made.
      return pages.forgotten(id, pages.knows(id) && invocation.engine().forget(prefix, id), json);
    }
    try (Client client = running.get()) {
      invocation.signals().listen(_ -> client.close());
      return client.command("ledger:forget", List.of(id.toString()), json);
    }
  }

  private void fetch(ResourceId id, String key) throws IOException {
    Optional<Path> out = arguments.path(Flag.OUT);
    try (Ledger ledger = invocation.ledgers().open(prefix);
        InputStream content = pages.content(ledger, id, key)) {
      if (out.isPresent()) {
        PrivateFile.create(out.get(), content);
        return;
      }
      for (byte[] part = content.readNBytes(CHUNK);
          part.length > 0;
          part = content.readNBytes(CHUNK)) {
        console.result(console.resultsGoToTerminal() ? legible(part) : part);
      }
    }
  }

  private static byte[] legible(byte[] part) {
    List<String> lines = List.of(new String(part, UTF_8).split("\n", -1));
    return String.join("\n", lines.stream().map(Console::plain).toList()).getBytes(UTF_8);
  }
}
