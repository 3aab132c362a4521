package dev.tend.kit.accounts;

import dev.tend.api.Bytes;
import dev.tend.api.kind.Context;
import dev.tend.kit.disk.StateFile;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Keeps the numbers that a resource's account last had, in the resource's private folder. If
 * someone deletes the account, it can be created again with them, and so still owns its files.
 */
public record FormerAccountIds(Context context) {

  /** The value that this output last had, in this process or an earlier one. */
  public Optional<String> get(String output) throws IOException {
    Optional<String> recent = context.published(output).flatMap(Bytes::text);
    if (recent.isPresent()) {
      return recent;
    }
    return file()
        .read()
        .orElse(Bytes.EMPTY)
        .lossyText()
        .lines()
        .filter(line -> line.startsWith(output + "="))
        .map(line -> line.substring(output.length() + 1))
        .findFirst();
  }

  /** Stores these outputs. Call it only from an action. */
  public void remember(Map<String, String> outputs) throws IOException, InterruptedException {
    String text =
        outputs.entrySet().stream()
            .map(it -> it.getKey() + "=" + it.getValue() + "\n")
            .collect(Collectors.joining());
    file().write(Bytes.utf8(text));
  }

  /** Call it on removing the account, so that a later one of that name gets new numbers. */
  public void forget() throws IOException {
    file().delete();
  }

  private StateFile file() {
    return new StateFile(context, "ids");
  }
}
