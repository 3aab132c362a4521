package dev.tend.cli.command;

import dev.tend.api.Failure;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Spelling;
import dev.tend.cli.arguments.Flag;
import dev.tend.cli.arguments.ParsedArguments;
import dev.tend.cli.settings.IdentityFlags;
import dev.tend.cli.settings.PrefixChoice;
import dev.tend.control.output.Console;
import dev.tend.control.output.PlainText;
import dev.tend.control.spi.SecretService;
import dev.tend.kit.json.JsonObject;
import dev.tend.kit.json.JsonWriter;
import dev.tend.launcher.spi.StopSignals;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** {@code secret}, which makes keys and manages encrypted files. */
record SecretCommand(CommandInvocation invocation, ParsedArguments arguments, Console console) {
  private static final List<String> VERBS = List.of("keygen", "encrypt", "edit", "rekey");

  int run() throws IOException, InvalidGraphException, InterruptedException {
    List<String> words = arguments.operands();
    checkUsage(words);
    String verb = words.getFirst();
    List<Path> paths = words.stream().skip(1).map(Path::of).toList();
    interruptOnSignal(verb.equals("edit") && SecretInput.isFromTerminal());
    SecretService service = FeatureServices.of(SecretService.FEATURE, SecretService.class);
    if (verb.equals("keygen")) {
      generateKey(service);
      return 0;
    }
    SecretService.SecretFiles files =
        service.files(IdentityFlags.of(arguments), arguments.path(Flag.RECIPIENTS), console::warn);
    switch (verb) {
      case "encrypt" -> {
        files.encrypt(paths.getFirst(), SecretInput::read);
        report("encrypted", paths);
      }
      case "edit" ->
          report(
              "saved", files.edit(paths.getFirst(), arguments.environment()) ? paths : List.of());
      default -> report("rekeyed", files.rekey(paths.isEmpty() ? List.of(Path.of("")) : paths));
    }
    return 0;
  }

  /** No message repeats a word after the file, since that may be the secret itself. */
  private void checkUsage(List<String> words) throws Failure {
    if (words.isEmpty()) {
      throw new Failure("secret takes keygen, encrypt, edit or rekey; see tend secret --help");
    }
    String verb = words.getFirst();
    if (!VERBS.contains(verb)) {
      throw new Failure("there is no command \"secret " + verb + "\"" + Spelling.hint(verb, VERBS));
    } else if (words.contains("")) {
      throw new Failure("a path is empty; is a shell variable unset?");
    } else if (arguments.has(Flag.NOOP)) {
      throw new Failure("secret " + verb + " has no --noop");
    } else if (verb.equals("keygen")) {
      arguments.refuseTogether(Flag.OUT, Flag.IDENTITY);
      if (words.size() > 1
          || arguments.has(Flag.RECIPIENTS)
          || arguments.allValues(Flag.IDENTITY).size() > 1) {
        throw new Failure("usage: tend secret keygen [--out FILE]");
      }
    } else if (arguments.has(Flag.OUT)) {
      throw new Failure("--out is only for keygen; name the file after " + verb);
    } else if (!verb.equals("rekey") && words.size() != 2) {
      throw new Failure("usage: tend secret " + verb + " FILE; the secret is never an argument");
    }
  }

  /**
   * A terminal sends Ctrl-C to the editor as well, which decides what it means: Emacs makes the
   * same signal of Ctrl-G.
   */
  private void interruptOnSignal(boolean sharesTerminalWithEditor) {
    Thread caller = Thread.currentThread();
    invocation
        .signals()
        .listen(type -> {
          if (type != StopSignals.Type.INTERRUPT || !sharesTerminalWithEditor) {
            caller.interrupt();
          }
        });
  }

  private void generateKey(SecretService service) throws IOException, InterruptedException {
    Path file =
        arguments
            .path(arguments.has(Flag.OUT) ? Flag.OUT : Flag.IDENTITY)
            .orElse(PrefixChoice.named(arguments).resolve(SecretService.PREFIX_KEY));
    SecretService.KeyFile key = service.generateKey(file);
    if (arguments.has(Flag.JSON)) {
      console.result(
          JsonWriter.toText(
              JsonObject.of(
                  "file",
                  file.toString(),
                  "created",
                  key.isNew(),
                  "public_keys",
                  key.publicKeys())));
    } else {
      console.log(
          key.isNew()
              ? "made the private key " + file + "; keep it out of git, and keep a copy"
              : file + " exists, and is left as it is");
      key.publicKeys().forEach(console::result);
    }
  }

  private void report(String done, List<Path> files) {
    List<String> names = files.stream().map(Path::toString).toList();
    if (arguments.has(Flag.JSON)) {
      console.result(JsonWriter.toText(JsonObject.of("written", names)));
    } else if (names.isEmpty()) {
      console.result("unchanged");
    } else {
      names.forEach(name -> console.result(done + " " + PlainText.escape(name)));
    }
  }
}
