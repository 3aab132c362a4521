package dev.tend.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class Sha256Test {
  @Test
  void textBytesAndStreamsGiveTheDigestOfTheStandard() throws IOException {
    Bytes abc = Bytes.utf8("abc");
    assertThat(List.of(Sha256.hex("abc"), Sha256.hex(abc.toArray()), Sha256.hex(abc.stream())))
        .containsOnly("ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  }
}
