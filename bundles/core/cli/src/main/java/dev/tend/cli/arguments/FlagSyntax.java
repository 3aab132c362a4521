package dev.tend.cli.arguments;

import dev.tend.api.gapi.GapiFlag;
import java.util.List;
import java.util.Optional;

/**
 * How a flag of Tend or of a GAPI is typed.
 *
 * @param label what stands for the value in the help; empty for a switch
 * @param help empty if the help and the completion leave the flag out
 * @param graphOf the GAPI that reads the flag's value as its graph, if the flag names a graph
 */
public record FlagSyntax(List<String> names, String label, String help, Optional<String> graphOf) {
  public static FlagSyntax of(String gapi, GapiFlag flag) {
    Optional<String> graphOf = flag.namesGraph() ? Optional.of(gapi) : Optional.empty();
    return new FlagSyntax(flag.names(), flag.label(), flag.help(), graphOf);
  }

  public String longName() {
    return names.getFirst();
  }

  public boolean isSwitch() {
    return label.isEmpty();
  }
}
