package dev.tend.api.gapi;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The keys with which this Tend opens encrypted secrets: those of {@code --identity}, or else the
 * prefix's own. Safe for many threads.
 */
@ProviderType
public interface Keyring {
  /**
   * The text to give a secret that has not been decrypted. The engine does not judge a field with a
   * secret that contains it.
   */
  String STAND_IN = "(a secret that has not been decrypted)";

  /** The keyring of an engine that is embedded in another program. It opens nothing. */
  static Keyring none() {
    return new Keyring() {
      @Override
      public List<Path> keyFiles() {
        return List.of();
      }

      @Override
      public Optional<Bytes> decrypt(String name, Bytes encrypted) throws Failure {
        throw new Failure(name + " is encrypted, and only the tend command can decrypt it");
      }
    };
  }

  /** The files that the keys are read from, which need not exist. Watch them like any input. */
  List<Path> keyFiles() throws Failure;

  /**
   * Decrypts the content of a file in the age format, binary or armored.
   *
   * @param name what messages call the file
   * @return nothing if the file is well formed and no key opens it, but the graph is only examined
   */
  Optional<Bytes> decrypt(String name, Bytes encrypted) throws Failure;
}
