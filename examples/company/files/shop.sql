-- This runs again whenever it is edited, so each statement must be safe to repeat.
CREATE TABLE IF NOT EXISTS products (name text PRIMARY KEY, price numeric NOT NULL);
INSERT INTO products VALUES ('Spade', 24.00), ('Watering can', 12.50) ON CONFLICT DO NOTHING;
