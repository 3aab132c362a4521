package dev.tend.kit.disk;

import dev.tend.api.Bytes;
import dev.tend.api.kind.Context;
import dev.tend.api.machine.Access;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * A file in a resource's {@linkplain Context#privateFolder private folder}, in which the resource
 * remembers something between runs. Only Tend's user can read it.
 *
 * @param name a file's name, with no slash
 */
public record StateFile(Context context, String name) {
  /** Empty if it has not been written. */
  public Optional<Bytes> read() throws IOException {
    return Files.exists(path())
        ? Optional.of(Bytes.copyOf(Files.readAllBytes(path())))
        : Optional.empty();
  }

  /** Replaces the content, atomically and durably. For actions only. */
  public void write(Bytes content) throws IOException, InterruptedException {
    Path file = context.makePrivateFolder().resolve(name);
    context.machine().disk().replace(file, content, Access.KEEP.withMode(0600));
  }

  /** Deletes it, if it is there. For actions only. */
  public void delete() throws IOException {
    Files.deleteIfExists(path());
  }

  private Path path() {
    return context.privateFolder().resolve(name);
  }
}
