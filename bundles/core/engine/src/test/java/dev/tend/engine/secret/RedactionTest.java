package dev.tend.engine.secret;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.graph.Place;
import dev.tend.api.graph.SecretPart;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Diff;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RedactionTest {
  /** The secret parts are written in angle brackets. */
  private static Value.Text text(String marked) {
    List<SecretPart> parts = new ArrayList<>();
    StringBuilder text = new StringBuilder();
    String[] pieces = marked.split("[<>]", -1);
    for (int i = 0; i < pieces.length; i++) {
      if (i % 2 == 1) {
        parts.add(
            new SecretPart(text.length(), text.length() + pieces[i].length(), Optional.empty()));
      }
      text.append(pieces[i]);
    }
    return new Value.Text(text.toString(), true, Place.NOWHERE, parts);
  }

  private static Diff redact(Value.Text content, String earlier, Diff diff) {
    return new DiffRedactor(
            Value.Mapping.of(Map.of("content", content)),
            name -> !name.equals("content"),
            List.of(earlier),
            DiffRedactor.Wanted.NOTHING)
        .redact(List.of(diff))
        .getFirst();
  }

  private static Diff.Texts lines(String found, String wanted, String earlier) {
    Value.Text content = text(wanted);
    Diff diff = Diff.of("content", "", "").withTexts(found, content.text());
    return redact(content, earlier, diff).texts().orElseThrow();
  }

  @Test
  void aLineOfTheOldTextShowsOnlyIfItIsKnownToBePublic() {
    assertThat(
            lines(
                "port = 80\npw = 'old'\ntoken = gone\nby hand\nend\n",
                "port = 81\npw = '<new>'\nend\n",
                "port = 80\npw = '(secret)'\nend\n"))
        .isEqualTo(
            new Diff.Texts(
                "port = 80\npw = '(hidden)'\n(hidden)\nend\n",
                "port = 81\npw = '(secret)'\nend\n"));
  }

  @Test
  void anUnchangedSecretOfSeveralLinesIsEqualOnBothSides() {
    assertThat(lines("a\nkey: x\ny\nz\n", "b\nkey: <x\ny>\nz\n", "a"))
        .isEqualTo(new Diff.Texts("a\nkey: (secret)\nz\n", "b\nkey: (secret)\nz\n"));
  }

  @Test
  void aSideShowsOnlyIfItIsADeclaredValue() {
    Value.Text content = text("pw = <new>");
    assertThat(redact(content, "", Diff.of("content", "\"pw = old\"", "\"pw = new\"")))
        .isEqualTo(Diff.of("content", "(secret)", "\"pw = (secret)\""));
    assertThat(redact(content, "", Diff.of("mode", "0644", "0600")))
        .isEqualTo(Diff.of("mode", "0644", "0600"));
    assertThat(redact(content, "", Diff.of("other", "[pw = old]", "[pw = new]")))
        .isEqualTo(Diff.of("other", "(secret)", "(secret)"));
  }

  @Test
  void aBackupLosesTheSecretsThatItsFingerprintsStandFor() {
    List<String> fingerprints =
        BackupScrubber.fingerprintsOf(text("pw = <long enough>\npin = <7>"), "salt");
    BackupScrubber scrubber = new BackupScrubber(fingerprints);
    byte[] content = "long enough 7\n#pw=long enough\npin = 7\npin = 77".getBytes(UTF_8);
    assertThat(new String(scrubber.scrubbed(content).orElseThrow(), UTF_8))
        .isEqualTo("(secret) 7\n#pw=(secret)\n(secret)\npin = 77");
    assertThat(scrubber.scrubbed("long enougH".getBytes(UTF_8))).isEmpty();
  }

  @Test
  void aRecordTellsWhetherItsSecretsAreStillTheSame() {
    RecordedFields recorder = new RecordedFields("salt", List.of("/file"), Path.of("/prefix"));
    Value.Mapping clear = Value.Mapping.of(Map.of("content", text("pw = <old one>")));
    Value.Mapping rotated = Value.Mapping.of(Map.of("content", text("pw = <new one>")));
    Value.Mapping stored = recorder.of(clear, _ -> Optional.of("x"));
    assertThat(stored.toString()).doesNotContain("old one");
    assertThat(RecordedFields.areEqual(clear, stored)).isTrue();
    assertThat(RecordedFields.areEqual(stored, recorder.of(rotated, _ -> Optional.of("x"))))
        .isFalse();
  }
}
