package dev.tend.cli.settings;

import dev.tend.api.Failure;
import dev.tend.cli.arguments.Flag;
import dev.tend.cli.arguments.ParsedArguments;
import dev.tend.control.spi.SecretService;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** The flags that say where the private keys for encrypted secrets are. */
public final class IdentityFlags {
  private IdentityFlags() {}

  public static SecretService.Identities of(ParsedArguments arguments) throws Failure {
    try {
      Optional<Path> prefix =
          arguments.has(Flag.TMP_PREFIX)
              ? Optional.empty()
              : Optional.of(PrefixChoice.named(arguments));
      return new SecretService.Identities(arguments.paths(Flag.IDENTITY), prefix);
    } catch (IOException e) {
      throw new Failure(Failure.reasonOf(e));
    }
  }
}
