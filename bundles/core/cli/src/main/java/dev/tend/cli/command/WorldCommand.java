package dev.tend.cli.command;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.cli.arguments.CommandFlags;
import dev.tend.cli.arguments.Flag;
import dev.tend.cli.arguments.ParsedArguments;
import dev.tend.cli.settings.PrefixChoice;
import dev.tend.cli.settings.WorldFlags;
import dev.tend.control.command.WorldRequest;
import dev.tend.control.output.Console;
import dev.tend.control.output.PlainText;
import dev.tend.control.socket.ControlClient;
import dev.tend.control.socket.ControlFrameType;
import dev.tend.engine.Observer;
import dev.tend.engine.WorldChoice;
import dev.tend.engine.internal.WorldAdmin;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** {@code world}. It asks the Tend that runs in the prefix, or the World itself if none runs. */
record WorldCommand(CommandInvocation invocation, ParsedArguments arguments, Console console) {
  private static final char REPLACEMENT = 0xFFFD;

  int run() throws IOException, InterruptedException {
    if (arguments.operands().isEmpty()) {
      throw new Failure("say get, set, rm or ls, as in: tend world get KEY");
    }
    String verb = arguments.operands().getFirst();
    List<String> words = wordsAfterVerb();
    WorldRequest request = new WorldRequest(verb, words);
    if (request.writes() && arguments.has(Flag.NOOP)) {
      throw new Failure("nothing is written to the World under --noop");
    }
    if (verb.equals("get") && arguments.has(Flag.HOSTNAME) && !arguments.has(Flag.HOST)) {
      console.warn("--hostname has no effect here; --host NAME reads that host's entry");
    }
    Path prefix = PrefixChoice.named(arguments);
    WorldChoice world = new WorldFlags(arguments).choiceForClient(prefix);
    invocation.interruptOnSignal();
    Optional<ControlClient> running = ControlClient.connectIfRunning(prefix);
    String answer;
    if (running.isPresent()) {
      try (ControlClient client = running.get()) {
        if (CommandFlags.REACH_WORLD.stream().anyMatch(arguments::has)) {
          console.warn(
              "a Tend runs with this prefix, so its World is used, whatever the flags say");
        }
        answer = client.askWorld(verb, words);
      }
    } else {
      try (WorldAdmin admin =
          invocation.engine().visit(world, prefix, Optional.empty(), new Observer() {})) {
        answer = request.perform(admin);
      }
    }
    String shown = console.resultsGoToTerminal() ? PlainText.escapeLines(answer) : answer;
    console.result(Bytes.utf8(shown).toArray());
    return 0;
  }

  private List<String> wordsAfterVerb() throws IOException {
    List<String> words = new ArrayList<>();
    for (Flag flag : List.of(Flag.HOST, Flag.IF, Flag.IF_MISSING, Flag.JSON)) {
      if (arguments.has(flag)) {
        words.add(flag.longName());
        arguments.value(flag).ifPresent(words::add);
      }
    }
    words.add("--");
    arguments.operands().stream().skip(1).forEach(words::add);
    // The JVM has put this in place of each byte that it could not decode.
    if (words.stream().anyMatch(word -> word.indexOf(REPLACEMENT) >= 0)) {
      throw notText();
    }
    if (arguments.has(Flag.STDIN)) {
      byte[] value = System.in.readNBytes(ControlFrameType.MAX_PAYLOAD + 1);
      if (value.length > ControlFrameType.MAX_PAYLOAD) {
        throw new Failure("the value is larger than 1 MiB, the limit in the World");
      }
      words.add(Bytes.copyOf(value).text().orElseThrow(WorldCommand::notText));
    }
    return words;
  }

  private static Failure notText() {
    return new Failure("the World holds UTF-8 text only; encode other bytes, as base64 does");
  }
}
