package dev.tend.ledger.sqlite;

import java.util.List;

/**
 * The schema of one of Tend's databases, and how messages speak of it.
 *
 * @param title what messages call it, such as "the ledger"
 * @param loss what is forgotten if it is moved away
 * @param synced whether each transaction survives a power cut, and not only the process
 * @param migrations the SQL that leads from each version to the next; a released step never changes
 */
public record DatabaseSchema(String title, String loss, boolean synced, List<String> migrations) {}
