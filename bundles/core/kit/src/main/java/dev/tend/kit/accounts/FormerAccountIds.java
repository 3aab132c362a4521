package dev.tend.kit.accounts;

import dev.tend.api.Bytes;
import dev.tend.api.kind.Context;
import dev.tend.kit.disk.StateFile;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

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
    String prefix = output + "=";
    Stream<String> lines = file().read().orElse(Bytes.EMPTY).lossyText().lines();
    return lines.filter(it -> it.startsWith(prefix)).findFirst().map(it -> it.split("=", 2)[1]);
  }

  /** Stores these outputs. Call it only from an action. */
  public void remember(Map<String, String> outputs) throws IOException, InterruptedException {
    StringBuilder text = new StringBuilder();
    outputs.forEach((output, value) -> text.append(output + "=" + value + "\n"));
    file().write(Bytes.utf8(text.toString()));
  }

  /** Call it on removing the account, so that a later one of that name gets new numbers. */
  public void forget() throws IOException {
    file().delete();
  }

  private StateFile file() {
    return new StateFile(context, "ids");
  }
}
