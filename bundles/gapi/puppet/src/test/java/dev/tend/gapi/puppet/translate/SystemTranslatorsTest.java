package dev.tend.gapi.puppet.translate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.api.graph.Place;
import dev.tend.api.graph.Value;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Exec, Package, Service, User and Notify. The end-to-end tests compare them with Puppet. */
class SystemTranslatorsTest extends TranslatorTestBase {
  @Test
  void anExecHasASecondResourceForRefreshesUnlessItIsRefreshonly() throws Exception {
    assertThat(
            translateNatively(resource("Exec", "/bin/true", "")).refresher().orElseThrow().name())
        .isEqualTo("/bin/true (on refresh)");
    assertThat(translateNatively(resource("Exec", "/bin/true", "'refreshonly':true")).refresher())
        .isEmpty();
  }

  @Test
  void anUnqualifiedCommandIsRefusedWithoutQuotingASensitiveOne() {
    String secret =
        "{'type':'Exec','title':'e','parameters':{'command':'hunter2'},'sensitive_parameters':['command']}";
    assertThatThrownBy(() -> translate(resource("Exec", "true", "")))
        .hasMessageContaining("'true' is not qualified");
    assertThatThrownBy(() -> translate(secret))
        .hasMessageContaining("its command is not qualified")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aPackageFollowsPuppetsProvider() throws Exception {
    String dnf = "'provider':'dnf','allow_virtual':false,'ensure':";
    assertThat(fields(resource("Package", "a", dnf + "'latest'")))
        .containsEntry("state", "newest")
        .containsEntry("like_puppet", true);
    assertThat(reason(resource("Package", "a", dnf + "'1.0'"))).contains("a part of a version");
    assertThat(reason(resource("Package", "a", "'provider':'dnf'"))).contains("virtual");
    assertThat(reason(resource("Package", "a", "'provider':'gem'"))).contains("provider => gem");
  }

  @Test
  void aServiceIsHandedOverIfItHasOwnCommandsOrSharesItsUnit() throws Exception {
    String service = resource("Service", "a", "'provider':'systemd','ensure':true,'enable':true");
    assertThat(fields(service))
        .containsEntry("state", "running")
        .containsEntry("startup", "enabled");
    assertThat(reason(service, resource("Service", "a.service", ""))).contains("the same unit");
    assertThat(reason(resource("Service", "a", "'provider':'systemd','restart':'x'")))
        .contains("a restart command of its own");
  }

  @Test
  void aUsersPasswordIsASecretAndAUserWithoutPropertiesIsNotMade() throws Exception {
    assertThat(fields(resource("User", "u", "'password':'$6$x','gid':100,'groups':'adm'")))
        .containsEntry("password_hash", new Value.Text("$6$x", true, Place.NOWHERE))
        .containsEntry("gid", 100L)
        .containsEntry("groups", List.of("adm"));
    assertThat(translate(resource("User", "u", ""))).isInstanceOf(ItemHandling.Passive.class);
    assertThat(reason(resource("User", "root", "'ensure':'absent'")))
        .contains("never removes root");
  }

  @Test
  void aNotifyIsLoggedAgainEveryRunInterval() throws Exception {
    assertThat(translateNatively(resource("Notify", "hi", "")).main().meta().get("poll"))
        .isEqualTo(1800);
  }
}
