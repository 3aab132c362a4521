package dev.tend.resource.augeas;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class KeywordPathsTest {
  @Test
  void aSlashInBracketsQuotesOrAnEscapeDoesNotEndAStep() {
    assertThat(KeywordPaths.steps("/Match[Condition/User = 'a]/b']/Settings/x\\/y"))
        .containsExactly("Match[Condition/User = 'a]/b']", "Settings", "x\\/y");
  }

  @Test
  void onlyKeywordsOfProgramsThatIgnoreCaseAreFoundInAnyCase() {
    List<String> steps = List.of("Subsystem[1]", "sftp");

    assertThat(KeywordPaths.ignoringCase("Sshd.lns", steps, 0))
        .isEqualTo("*[label() =~ regexp('Subsystem', 'i')][1]");
    assertThat(KeywordPaths.ignoringCase("Sshd.lns", steps, 1)).isEqualTo("sftp");
    assertThat(KeywordPaths.ignoringCase("Hosts.lns", steps, 0)).isEqualTo("Subsystem[1]");
  }
}
