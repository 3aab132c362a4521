#!/usr/bin/perl
# Stands in for your application: it answers each HTTP request with the products in the database.
use v5.36;
use IO::Socket::INET;

open my $file, '<', '/etc/shop/password' or die "/etc/shop/password: $!\n";
$ENV{PGPASSWORD} = <$file>;
$SIG{PIPE} = 'IGNORE';
my $server = IO::Socket::INET->new(LocalAddr => "127.0.0.1:$ARGV[0]", Listen => 64, ReuseAddr => 1)
  or die "port $ARGV[0]: $!\n";

while (my $client = $server->accept) {
  while (<$client>) { last if /^\r?$/ }
  my $products = `psql -wAt -F ': ' -c 'SELECT name, price FROM products ORDER BY name'`;
  my $status = $? == 0 ? '200 OK' : '503 Service Unavailable';
  print $client "HTTP/1.0 $status\r\nContent-Type: text/plain\r\n\r\n$products";
}
