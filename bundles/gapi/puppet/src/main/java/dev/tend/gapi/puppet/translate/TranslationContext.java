package dev.tend.gapi.puppet.translate;

import java.io.IOException;
import java.nio.file.Path;

/**
 * What a translation may need besides its own resource.
 *
 * @param runInterval the seconds after which Puppet would look at everything again
 */
public record TranslationContext(
    PuppetCatalog catalog, int runInterval, ModuleFiles files, Reader inputs) {
  /** Reads a file whose content goes into the graph. */
  public interface Reader {
    byte[] read(Path file, int mostBytes) throws IOException;
  }
}
