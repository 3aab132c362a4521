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
record LedgerCommand(CommandInvocation invocation, ParsedArguments arguments, Console console) {
  private static final int CHUNK = 1 << 20;

  int run() throws IOException, InterruptedException {
    Path prefix = PrefixChoice.named(arguments);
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
    LedgerQueries queries = new LedgerQueries(invocation.ledgers(), prefix);
    boolean json = arguments.has(Flag.JSON);
    if (verb.equals("list")) {
      console.result(queries.list(json));
      return 0;
    }
    String mistake = "\"" + words.getLast() + "\" does not name a resource; write kind[name]";
    ResourceId id = ResourceId.parse(words.getLast()).orElseThrow(() -> new Failure(mistake));
    if (arguments.has(Flag.CONTENT)) {
      writeSavedContent(queries, id, arguments.value(Flag.CONTENT).orElseThrow());
    } else {
      console.result(verb.equals("show") ? queries.show(id, json) : forget(queries, id, json));
    }
    return 0;
  }

  private String forget(LedgerQueries queries, ResourceId id, boolean json)
      throws Failure, InterruptedException {
    Optional<ControlClient> running = ControlClient.connectIfRunning(queries.prefix());
    if (running.isEmpty()) {
      // The ledger is read first, because forgetting would create a mistyped prefix.
      boolean known = queries.knows(id) && invocation.engine().forget(queries.prefix(), id);
      return queries.describeForget(id, known, json);
    }
    try (ControlClient client = running.get()) {
      invocation.signals().listen(_ -> client.close());
      return client.runShellCommand("ledger:forget", List.of(id.toString()), json);
    }
  }

  private void writeSavedContent(LedgerQueries queries, ResourceId id, String key)
      throws IOException {
    Optional<Path> out = arguments.path(Flag.OUT);
    try (Ledger ledger = invocation.ledgers().open(queries.prefix());
        InputStream content = queries.content(ledger, id, key)) {
      if (out.isPresent()) {
        OwnerOnlyFile.write(out.get(), content);
        return;
      }
      byte[] part = content.readNBytes(CHUNK);
      for (; part.length > 0; part = content.readNBytes(CHUNK)) {
        console.result(console.resultsGoToTerminal() ? escape(part) : part);
      }
    }
  }

  private static byte[] escape(byte[] part) {
    return PlainText.join(List.of(new String(part, UTF_8).split("\n", -1))).getBytes(UTF_8);
  }
}
