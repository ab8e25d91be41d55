module dispatch

go 1.22
