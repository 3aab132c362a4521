package dev.tend.engine.spi;

import java.util.List;

/**
 * The note that a resource has put secrets into a file or another thing. It holds none of them.
 *
 * @param target a file's UID, or else the same as the writer
 * @param writer the resource's key, as in a {@link UndoRecord}
 * @param fields the fields that have held secrets
 * @param fingerprints salted digests by which those secrets can be found in a text, oldest first
 * @param redacted the text of those fields as last applied, with the secrets masked
 */
public record SecretMark(
    String target,
    String writer,
    List<String> fields,
    List<String> fingerprints,
    String redacted) {}
