"""The machine that Mynah runs on: its folders, clock, board, log and allocator."""
