#![no_main]
aether_fuzz::target!(appearance);
