package dev.tend.service.remote.ssh;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.control.spi.RolloutRequest;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SshExceptionTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
"""
REMOTE HOST IDENTIFICATION HAS CHANGED! | 255 | false | ssh-keygen -R '[web]:2222'
Host key verification failed.           | 255 | false | accept it with: ssh -p 2222 -l me web
me@web: Permission denied (publickey).  | 255 | false | the login was refused
sudo: a password is required            | 1   | false | --sudo needs sudo there
sh: 1: exec: ssh: not found             | 127 | false | this machine has no ssh
connect to host web: No route to host   | 255 | true  | No route to host
""")
  void namesTheCureAndWhetherToTryAgain(String line, int status, boolean temporary, String text) {
    SshOptions options =
        new SshOptions(
            new SshTarget("web", "web", "me", "", "2222", Path.of("a.yaml")),
            new RolloutRequest.SshLogin(Optional.empty(), Optional.empty(), false, false),
            Path.of("askpass"));

    SshException explained = SshException.explain(List.of(line), status, options);

    assertThat(explained).hasMessageContaining(text);
    assertThat(explained.isTemporary()).isEqualTo(temporary);
  }
}
