package dev.tend.service.remote.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.machine.SecretVariables;
import dev.tend.control.spi.RolloutRequest;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** How OpenSSH's client is started for one host. The user configures what is not set here. */
public record SshOptions(SshTarget target, RolloutRequest.SshLogin login, Path askpass) {
  /** The words that choose the host, as a person would type them too. */
  List<String> destination() {
    List<String> words = new ArrayList<>();
    login.config().ifPresent(file -> words.addAll(List.of("-F", file.toString())));
    if (!target.port().isEmpty()) {
      words.addAll(List.of("-p", target.port()));
    }
    if (!target.user().isEmpty()) {
      words.addAll(List.of("-l", target.user()));
    }
    words.add(target.address());
    return words;
  }

  ProcessBuilder session(Optional<URI> tunnel) throws IOException {
    // Ctrl-C reaches the whole process group, but ssh must survive it to carry the child's output.
    List<String> words =
        new ArrayList<>(List.of("sh", "-c", "trap '' INT; exec \"$@\"", "sh", "ssh", "-Tx"));
    for (String option : options()) {
      words.addAll(List.of("-o", option));
    }
    login.key().filter(key -> !key.isEmpty()).ifPresent(key -> words.addAll(List.of("-i", key)));
    tunnel.ifPresent(
        url -> words.addAll(List.of("-R", "127.0.0.1:0:" + url.getHost() + ":" + url.getPort())));
    words.addAll(destination());
    words.add(login.sudo() ? "sudo -n -H sh" : "sh");
    ProcessBuilder process = SecretVariables.removeFrom(new ProcessBuilder(words));
    Map<String, String> environment = process.environment();
    // OpenSSH would pass the locale on, and the host's commands should have the host's.
    environment.keySet().removeIf(name -> name.equals("LANG") || name.startsWith("LC_"));
    if (hasPassword() || !login.interactive()) {
      // Unlike BatchMode, these also hold for a jump host.
      environment.put("SSH_ASKPASS", askpass.toString());
      environment.put("SSH_ASKPASS_REQUIRE", "force");
    }
    if (hasPassword()) {
      environment.put("TEND_SSH_HOST", nameInPrompts());
      environment.put("TEND_SSH_PASSWORD", target.password());
    }
    return process;
  }

  private boolean hasPassword() {
    return !target.password().isEmpty();
  }

  private List<String> options() {
    List<String> options = new ArrayList<>();
    Collections.addAll(
        options,
        "ConnectTimeout=15",
        "ServerAliveInterval=5",
        "ServerAliveCountMax=3",
        // At this level ssh prints the tunnel's port, unless it shares a master connection.
        "LogLevel=INFO",
        "ControlPath=none",
        "ClearAllForwardings=no",
        "RemoteCommand=none",
        "BatchMode=" + (hasPassword() || login.interactive() ? "no" : "yes"));
    if (hasPassword()) {
      options.add("NumberOfPasswordPrompts=1");
      options.add("PreferredAuthentications=password,keyboard-interactive,publickey");
    }
    if (login.key().filter(String::isEmpty).isPresent()) {
      options.add("PubkeyAuthentication=no");
    }
    return options;
  }

  /** The host's name in ssh's password prompt, which ssh's configuration may change. */
  private String nameInPrompts() throws IOException {
    List<String> words = new ArrayList<>(List.of("env", "ssh", "-G"));
    words.addAll(destination());
    Process process =
        SecretVariables.removeFrom(new ProcessBuilder(words))
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    process.getOutputStream().close();
    try (BufferedReader output = process.inputReader(UTF_8)) {
      List<String> lines = output.lines().toList();
      return Stream.of("hostkeyalias ", "hostname ")
          .flatMap(key -> lines.stream().filter(line -> line.startsWith(key)))
          .map(line -> line.substring(line.indexOf(' ') + 1))
          .findFirst()
          .orElse(target.address());
    }
  }
}
