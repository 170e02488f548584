int area(int side);
int perimeter(int side);
int twice(int number);
