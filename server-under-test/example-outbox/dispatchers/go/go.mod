module dispatch

go 1.27.0
