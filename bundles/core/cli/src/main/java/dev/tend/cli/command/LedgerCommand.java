package dev.tend.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.Failure;
import dev.tend.api.graph.ResourceId;
import dev.tend.cli.arguments.Flag;
import dev.tend.cli.arguments.ParsedArguments;
import dev.tend.cli.settings.PrefixChoice;
import dev.tend.control.command.LedgerQueries;
import dev.tend.control.output.Console;
import dev.tend.control.output.PlainText;
import dev.tend.control.socket.ControlClient;
import dev.tend.engine.spi.Ledger;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** {@code ledger}. Reading works beside a running Tend, and forgetting goes through it. */
final class LedgerCommand {
  private static final int CHUNK = 1 << 20;

  private final CommandInvocation invocation;
  private final ParsedArguments arguments;
  private final Console console;
  private final boolean json;
  private final Path prefix;
  private final LedgerQueries queries;

  LedgerCommand(CommandInvocation invocation) throws IOException {
    this.invocation = invocation;
    arguments = invocation.arguments();
    console = invocation.console();
    json = arguments.has(Flag.JSON);
    prefix = PrefixChoice.named(arguments);
    queries = new LedgerQueries(invocation.ledgers(), prefix);
  }

  int run() throws IOException, InterruptedException {
    List<String> words = arguments.operands();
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
    invocation.interruptOnSignal();
    if (arguments.has(Flag.CONTENT)) {
      writeSavedContent(resource(words), arguments.value(Flag.CONTENT).orElseThrow());
    } else {
      console.result(
          switch (verb) {
            case "list" -> queries.list(json);
            case "show" -> queries.show(resource(words), json);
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
    Optional<ControlClient> running = ControlClient.connectIfRunning(prefix);
    if (running.isEmpty()) {
      // The ledger is read first, because forgetting would create a mistyped prefix.
      return queries.describeForget(
          id, queries.knows(id) && invocation.engine().forget(prefix, id), json);
    }
    try (ControlClient client = running.get()) {
      invocation.signals().listen(_ -> client.close());
      return client.runShellCommand("ledger:forget", List.of(id.toString()), json);
    }
  }

  private void writeSavedContent(ResourceId id, String key) throws IOException {
    Optional<Path> out = arguments.path(Flag.OUT);
    try (Ledger ledger = invocation.ledgers().open(prefix);
        InputStream content = queries.content(ledger, id, key)) {
      if (out.isPresent()) {
        OwnerOnlyFile.create(out.get(), content);
        return;
      }
      for (byte[] part = content.readNBytes(CHUNK);
          part.length > 0;
          part = content.readNBytes(CHUNK)) {
        console.result(console.resultsGoToTerminal() ? escape(part) : part);
      }
    }
  }

  private static byte[] escape(byte[] part) {
    return PlainText.join(List.of(new String(part, UTF_8).split("\n", -1))).getBytes(UTF_8);
  }
}
