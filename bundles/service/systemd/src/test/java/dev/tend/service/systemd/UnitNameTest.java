package dev.tend.service.systemd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class UnitNameTest {
  @Test
  void aNameWithoutAKnownTypeIsThatOfAService() {
    assertThat(UnitName.parse("php8.2-fpm").text()).isEqualTo("php8.2-fpm.service");
    assertThat(UnitName.parse("apt-daily.timer").text()).isEqualTo("apt-daily.timer");
  }

  @Test
  void aTemplateAndANameThatLeavesItsFolderAreRefused() {
    assertThatThrownBy(() -> UnitName.parse("getty@")).hasMessageContaining("name an instance");
    assertThatThrownBy(() -> UnitName.parse("../ssh")).hasMessageContaining("systemd-escape");
  }

  @Test
  void theObjectPathEscapesAllButLettersAndLaterDigits() {
    assertThat(UnitName.parse("0a@1").objectPath()).endsWith("/unit/_30a_401_2eservice");
  }
}
