package dev.tend.cli.arguments;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Finds the flags that GAPIs declare, one GAPI at a time, because asking one starts its bundle. */
public interface GapiFlagSource {
  /**
   * Gives some more flags, or nothing once every GAPI has been asked.
   *
   * @param soFar the command line without the flags that are still unknown
   */
  Optional<List<FlagSyntax>> next(ParsedArguments soFar) throws IOException, InterruptedException;
}
