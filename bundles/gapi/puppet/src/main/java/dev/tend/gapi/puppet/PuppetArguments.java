package dev.tend.gapi.puppet;

import static java.util.stream.Collectors.joining;

import dev.tend.api.gapi.GapiFlag;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Spelling;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The GAPI's arguments. Paths are absolute, since a saved plan may be applied elsewhere. */
record PuppetArguments(
    CatalogOrigin origin,
    Optional<Path> conf,
    List<Path> modulepath,
    boolean keepsOrder,
    int poll) {
  static final List<GapiFlag> DECLARED_FLAGS =
      List.of(
          GapiFlag.forGraph(
                  "--puppet",
                  "MANIFEST",
                  "A manifest, inline Puppet code, a saved catalog, or agent.")
              .withAlias("-p"),
          GapiFlag.withValue("--puppet-conf", "FILE", "The puppet.conf to use."),
          GapiFlag.withValue(
              "--modulepath", "DIRS", "Where Puppet finds modules, separated by colons."),
          GapiFlag.withValue(
              "--puppet-order",
              "ORDER",
              "manifest (the default), or parallel to keep only declared and automatic relationships."),
          GapiFlag.withValue(
              "--puppet-poll",
              "N",
              "Seconds between checks of what Puppet itself handles. By default 30."));
  private static final List<String> FLAGS =
      DECLARED_FLAGS.stream()
          .filter(it -> !it.namesGraph())
          .map(it -> it.names().getFirst())
          .toList();

  static PuppetArguments parse(List<String> words) throws InvalidGraphException {
    if (words.isEmpty() || words.getFirst().isBlank() || FLAGS.contains(words.getFirst())) {
      throw invalid("name a manifest, inline Puppet code, a saved catalog, or agent");
    }
    Map<String, String> given = new HashMap<>();
    for (int i = 1; i < words.size(); i += 2) {
      String flag = words.get(i);
      if (!FLAGS.contains(flag)) {
        throw invalid("the Puppet GAPI takes no argument " + flag + Spelling.hint(flag, FLAGS));
      }
      if (i + 1 == words.size() || words.get(i + 1).isEmpty() || words.get(i + 1).contains("\0")) {
        throw invalid(flag + " needs a value");
      }
      given.put(flag, words.get(i + 1));
    }
    String order = given.getOrDefault("--puppet-order", "manifest");
    if (!order.equals("manifest") && !order.equals("parallel")) {
      throw invalid("--puppet-order must be manifest or parallel, not \"" + order + "\"");
    }
    String poll = given.getOrDefault("--puppet-poll", "30");
    if (!poll.matches("[1-9]\\d{0,8}")) {
      throw invalid("--puppet-poll must be a whole number of seconds from 1, not \"" + poll + "\"");
    }
    return new PuppetArguments(
        CatalogOrigin.of(words.getFirst()),
        Optional.ofNullable(given.get("--puppet-conf")).map(PuppetArguments::absolute),
        Stream.of(given.getOrDefault("--modulepath", "").split(":"))
            .filter(folder -> !folder.isEmpty())
            .map(PuppetArguments::absolute)
            .toList(),
        order.equals("manifest"),
        Integer.parseInt(poll));
  }

  /** A path that starts with a setting, such as $basemodulepath, is left for Puppet to expand. */
  private static Path absolute(String name) {
    return name.startsWith("$") ? Path.of(name) : Path.of(name).toAbsolutePath();
  }

  /** The flags that every run of Puppet gets. */
  List<String> settings() {
    List<String> settings = new ArrayList<>();
    conf.ifPresent(file -> settings.add("--config=" + file));
    if (!modulepath.isEmpty()) {
      settings.add("--modulepath=" + modulepath.stream().map(Path::toString).collect(joining(":")));
    }
    return settings;
  }

  private static InvalidGraphException invalid(String message) {
    return new InvalidGraphException(Place.NOWHERE, message);
  }
}
