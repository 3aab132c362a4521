package dev.tend.kit.accounts;

import dev.tend.api.Bytes;
import dev.tend.api.kind.Context;
import dev.tend.api.machine.Access;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The outputs that an account last had, with which it comes back after someone has deleted it, so
 * that it still owns its files. The engine's copy of them does not outlive the process.
 */
public record FormerAccountIds(Context context) {
  private static final String NAME = "ids";

  public Optional<String> get(String output) throws IOException {
    Optional<String> recent = context.published(output).flatMap(Bytes::text);
    Path file = context.privateFolder().resolve(NAME);
    if (recent.isPresent() || !Files.exists(file)) {
      return recent;
    }
    return Files.readAllLines(file).stream()
        .filter(line -> line.startsWith(output + "="))
        .map(line -> line.substring(output.length() + 1))
        .findFirst();
  }

  /** For actions only. */
  public void remember(Map<String, String> outputs) throws IOException, InterruptedException {
    String text =
        outputs.entrySet().stream()
            .map(it -> it.getKey() + "=" + it.getValue() + "\n")
            .collect(Collectors.joining());
    Path file = context.makePrivateFolder().resolve(NAME);
    context.machine().disk().replace(file, Bytes.utf8(text), Access.KEEP.withMode(0600));
  }

  /** An account that Tend has removed is not the one that a later graph gives the same name. */
  public void forget() throws IOException {
    Files.deleteIfExists(context.privateFolder().resolve(NAME));
  }
}
