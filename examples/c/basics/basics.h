// Each of these leaves its tensors to the caller's scope.
#ifndef BASICS_H
#define BASICS_H

void fit(void);
void classify(void);
void cluster(void);

#endif
