package dev.tend.world.cluster;

import dev.tend.api.Failure;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Which URLs this host may use: only https ones with credentials, and only http ones without. */
record Security(Optional<Path> credentials, boolean allowPlaintext) {
  static final String CREDENTIALS = "credentials";
  static final String ALLOW_PLAINTEXT = "allow-plaintext";

  static Security of(Map<String, String> options) {
    return new Security(
        Optional.ofNullable(options.get(CREDENTIALS)).map(Path::of),
        options.containsKey(ALLOW_PLAINTEXT));
  }

  String scheme() {
    return credentials.isPresent() ? "https" : "http";
  }

  boolean permits(URI url) {
    return scheme().equals(url.getScheme())
        && (credentials.isPresent() || allowPlaintext || Urls.isLoopback(url));
  }

  void require(String source, List<URI> urls) throws Failure {
    for (URI url : urls) {
      if (!permits(url)) {
        throw new Failure(source + " " + url + objection(url));
      }
    }
  }

  private String objection(URI url) {
    if (credentials.isPresent()) {
      return " is plain text, but --credentials turns TLS on; write https://";
    }
    return "https".equals(url.getScheme())
        ? " needs --credentials, a folder that tend cluster init makes"
        : " is plain text beyond loopback, and whoever can write to the World can run code on its"
            + " hosts; use https:// with --credentials (see tend cluster init), or give"
            + " --allow-plaintext";
  }

  String warning() {
    return "the cluster speaks plain text, so "
        + (allowPlaintext ? "whoever reaches it" : "any user of this machine")
        + " can write to the World; tend cluster init sets up TLS";
  }

  /** Mutual TLS, for clients and for peers. */
  List<String> flagsOfEtcd() {
    List<String> flags = new ArrayList<>();
    for (Path folder : credentials.stream().toList()) {
      for (String side : List.of("--", "--peer-")) {
        flags.add(side + "trusted-ca-file=" + folder.resolve("ca.pem"));
        flags.add(side + "cert-file=" + folder.resolve("cert.pem"));
        flags.add(side + "key-file=" + folder.resolve("key.pem"));
        flags.add(side + "client-cert-auth=true");
      }
    }
    return flags;
  }
}
